// Keeps the stores bounded: in turns, in bytes and in age.
import { readdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../attempt.ts'
import { replaceFile } from '../replace-file.ts'
import { MIB, type Store } from './store.ts'
import { readTurns, type TurnRecord, turnFiles } from './turns.ts'
import { look } from './versions.ts'

const KEPT_TURNS = 100
/** Tidying takes time, so it waits for a batch. */
const SPARE_TURNS = 25
const MAX_STORE_BYTES = 2048 * MIB
const HOUR_MS = 3_600_000
const MAX_IDLE_MS = 30 * 24 * HOUR_MS

export async function tidy(store: Store): Promise<void> {
  const lastTidied = look(store.path('tidied'))?.mtimeMs
  const isCrowded = turnFiles(store).length > KEPT_TURNS + SPARE_TURNS
  if (!isCrowded && lastTidied && Date.now() - lastTidied < HOUR_MS) return
  // Replacing the file also updates the time of the store's folder, which shows that the store is in use.
  replaceFile(store.path('tidied'), Buffer.alloc(0))
  removeOld(dirname(store.dir), MAX_IDLE_MS)
  removeOld(store.path('drafts'), 24 * HOUR_MS)
  const isLarge = lastTidied !== undefined && (await sizeOf(store)) > MAX_STORE_BYTES
  if (!isCrowded && !isLarge) return

  const turns = readTurns(store)
  const kept = turns.slice(-Math.min(KEPT_TURNS, isLarge ? Math.ceil(turns.length / 2) : turns.length))
  for (const { file } of turns.slice(0, -kept.length)) rmSync(store.path('turns', file), { force: true })
  // Git keeps what a ref names, and also whatever another process has written within the hour.
  const refs = [...new Set(kept.flatMap(objectsOf))].sort().map((id) => `${id} refs/kept/${id}\n`)
  replaceFile(store.path('packed-refs'), Buffer.from(refs.join('')))
  await store.git(['gc', '--quiet', '--prune=1.hour.ago'])
}

function objectsOf({ before, after, files }: TurnRecord): string[] {
  const blobs = Object.values(files).flatMap((file) => [file.before?.id, file.after?.id])
  return [before, after, ...blobs].filter((id) => id !== undefined)
}

async function sizeOf(store: Store): Promise<number> {
  const kibibytes = [...(await store.git(['count-objects', '-v'])).matchAll(/^size\S*: (\d+)$/gm)]
  return kibibytes.reduce((sum, [, amount]) => sum + Number(amount) * 1024, 0)
}

/** Links and copies keep the time of their source, so the time of the last change to the inode counts. */
function removeOld(folder: string, maxAgeMs: number): void {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const age = Date.now() - (look(path)?.ctimeMs ?? Date.now())
    if (age > maxAgeMs) attempt(() => rmSync(path, { recursive: true }))
  }
}
