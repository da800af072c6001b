// Takes a snapshot of the whole folder. The index remembers each file's size and times, so only what changed is read.
// Each snapshot works on an index of its own and then renames it into place: there is no lock to wait for or to lose.
import { copyFileSync, existsSync, linkSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { attempt } from '../attempt.ts'
import { FACTS_FILE, Facts } from './facts.ts'
import { itemsOf, type Store, zeroEnded } from './store.ts'
import { type OnFile, Survey } from './survey.ts'
import { isReachedDirectly, look } from './versions.ts'
import { FILE_CLOCK_LAG_MS } from './waits.ts'

export interface Snapshot {
  tree: string
  facts: Facts
}

/** From this many files on, writing one pack is quicker than writing a file for each object. */
const FILES_WORTH_A_PACK = 50
/** Git compares each new object with all others in the pack that it is writing, so a huge pack is slow. */
const FILES_PER_PACK = 8000
/** An index of about 2,000 files. Below that, reading the files is as quick as seeding from the repository. */
const INDEX_BYTES_WORTH_SEEDING = 160_000

export function hasSnapshot(store: Store): boolean {
  return existsSync(store.path('index'))
}

/** `onFile` hears of each file that is new or has changed since the last snapshot. */
export async function takeSnapshot(store: Store, onFile?: OnFile): Promise<Snapshot> {
  try {
    // A first failure is most likely a file that changed while git was reading it.
    return await trySnapshot(store, onFile).catch(() => trySnapshot(store, onFile))
  } catch (error) {
    // The index is only a cache, and a damaged one must not fail every snapshot from now on.
    attempt(() => rmSync(store.path('index')))
    throw error
  }
}

/** One attempt. A failure leaves the index as it was. */
export async function trySnapshot(store: Store, onFile?: OnFile): Promise<Snapshot> {
  const startedAt = Date.now()
  store.create()
  return store.withDraft(async (index) => {
    const [facts, changed, untracked] = await compare(store, index)
    const survey = new Survey(store, onFile)
    const candidates = changed.filter(({ status, name }) => status !== 'D' || isNowFolder(join(store.root, name)))
    await survey.visit([...new Set([...candidates.map(({ name }) => name), ...untracked])])

    const dropped = changed.map(({ name }) => name).filter((name) => !survey.kept.has(name))
    for (const name of dropped) facts.noteMode(name)
    for (const [name, mode] of survey.kept) facts.noteMode(name, mode)
    facts.skipped = survey.skipped
    await store.setEntries(index, [...dropped.map((name) => ({ name })), ...facts.save(store)])
    await addFiles(store, index, [...survey.kept.keys()])
    const tree = (await store.git(['write-tree'], { index })).trim()
    backdate(index, startedAt - FILE_CLOCK_LAG_MS)
    renameSync(index, store.path('index'))
    return { tree, facts }
  })
}

/** Fills the draft index, and finds how the folder differs from it. */
async function compare(store: Store, index: string): Promise<[Facts, { status: string; name: string }[], string[]]> {
  const isFirst = !hasSnapshot(store)
  if (!isFirst) cloneIndex(store.path('index'), index)
  const facts = isFirst ? await firstFacts(store, index) : Facts.read(store, { index })
  const [known, differences, others] = await Promise.all([
    facts,
    store.git(['diff-files', '--name-status', '-z'], { index }),
    store.git(['ls-files', '--others', '--directory', '-z'], { index }),
  ])
  const changed = [...differences.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status = '', name = '']) => ({ status, name }))
  const untracked = itemsOf(others).map((name) => name.replace(/\/$/, ''))
  return [known, changed.filter(({ name }) => name !== FACTS_FILE), untracked]
}

async function firstFacts(store: Store, index: string): Promise<Facts> {
  const theirs = join(store.root, '.git', 'index')
  if ((look(theirs)?.size ?? 0) < INDEX_BYTES_WORTH_SEEDING) return new Facts()
  const { seedFromRepository } = await import('./seed.ts')
  try {
    copyWithTime(theirs, index)
    return await seedFromRepository(store, index)
  } catch {
    // It is only a short cut. Without it every file is read.
    rmSync(index, { force: true })
    return new Facts()
  }
}

/** Git replaces an index and never writes into one, so a hard link is as good as a copy. */
function cloneIndex(from: string, to: string): void {
  try {
    linkSync(from, to)
  } catch {
    copyWithTime(from, to)
  }
}

/** Git rereads files that are as new as the index, so a copy must not look newer. */
function copyWithTime(from: string, to: string): void {
  const { mtime } = statSync(from)
  copyFileSync(from, to)
  utimesSync(to, mtime, mtime)
}

/**
 * Git tells a change by size and by whole seconds, and trusts that only for files older than the index.
 * A command may write a file again just after git has read it, so the index must date from before the reading.
 */
function backdate(index: string, time: number): void {
  if (statSync(index).mtimeMs > time) utimesSync(index, new Date(time), new Date(time))
}

async function addFiles(store: Store, index: string, names: readonly string[]): Promise<void> {
  const packing = names.length >= FILES_WORTH_A_PACK ? ['-c', 'core.bigFileThreshold=1'] : []
  // Git inserts each name into a sorted list, which is quick only at its end.
  const sorted = names.toSorted()
  for (let start = 0; start < sorted.length; start += FILES_PER_PACK) {
    const input = zeroEnded(sorted.slice(start, start + FILES_PER_PACK))
    await store.git([...packing, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { index, input })
  }
}

function isNowFolder(path: string): boolean {
  return look(path)?.isDirectory() === true && isReachedDirectly(path)
}
