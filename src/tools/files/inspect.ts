// What the file tools check before they open a file, and what they remember of it.
import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { realPath } from '../../base/paths.ts'
import { likelyMeant } from '../../base/text.ts'
import type { ToolContext } from '../types.ts'
import type { Sighting, Workspace } from '../workspace.ts'

export const MIB = 1024 * 1024
export const MAX_REMEMBERED_BYTES = 128 * 1024
/** While a slower hook runs, a person has time to change the file too. */
const MAX_FORMATTER_MS = 3000
const RASH_MODELS = /claude-(?:3|haiku-4|opus-4(?!-[78])|sonnet-4(?!-6))/

/** `undefined` if nothing is there. Refuses what is not a regular file, since opening a FIFO or device can hang. */
export function statFile(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || stats.isFile()) return stats
  if (stats.isDirectory()) throw new Error(`${path} is a directory, not a file. List it with Glob or ls.`)
  throw new Error(`${path} is a device, FIFO or socket, not a regular file.`)
}

export function notFound(path: string, context: ToolContext): Error {
  const folder = dirname(path)
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : []
  const near = likelyMeant(basename(path), names)
  const hint =
    near && near !== basename(path) && context.mayRead(join(folder, near))
      ? `Did you mean ${join(folder, near)}?`
      : `The working directory is ${context.workspace.cwd}.`
  return new Error(`${path} does not exist. ${hint}`)
}

export function readWhole(path: string, stats: Stats, maxMib: number): Buffer {
  if (stats.size > maxMib * MIB) {
    throw new Error(`${path} is ${Math.ceil(stats.size / MIB)} MiB, and the limit is ${maxMib} MiB. Use Bash for it.`)
  }
  return readFileSync(path)
}

export function refuseUtf16(path: string, start: Buffer): void {
  if (['fffe', 'feff'].includes(start.toString('hex', 0, 2))) {
    throw new Error(`${path} is UTF-16, and the file tools work on UTF-8. Use iconv in Bash.`)
  }
}

/** A file's text as the model is shown it: without a byte order mark, and with plain line ends. */
export function shownText(bytes: Buffer): string {
  return bytes
    .toString()
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
}

export function versionOf({ mtimeMs, size, ino }: Stats): string {
  return `${mtimeMs}:${size}:${ino}`
}

/** What the model knows of a file as it is now. */
export type Knowledge = 'unread' | 'stale' | 'partial' | 'current'

export function knowledgeOf(path: string, stats: Stats, { seen }: Workspace): Knowledge {
  const sighting = seen.get(realPath(path))
  if (!sighting) return 'unread'
  if (sighting.version !== versionOf(stats) && !stillHolds(path, stats, sighting.text)) return 'stale'
  return sighting.partial ? 'partial' : 'current'
}

function stillHolds(path: string, { size }: Stats, text: string | undefined): boolean {
  return text !== undefined && size <= MAX_REMEMBERED_BYTES && shownText(readFileSync(path)) === text
}

/** Whether the model may change a file without having read it. Claude's older models are known to do so rashly. */
export function mayChangeUnread(path: string, context: ToolContext): boolean {
  return !RASH_MODELS.test(context.modelId) && context.mayRead(path)
}

/** Pages add up: a long file that was read from top to bottom in several calls has been seen whole. */
export function markSeen(
  path: string,
  stats: Stats,
  { seen }: Workspace,
  page?: { first: number; last: number; cut: boolean; reachedEnd: boolean; wholeText?: string },
): void {
  const key = realPath(path)
  const version = versionOf(stats)
  const earlier = seen.get(key)
  const sighting: Sighting = earlier?.version === version ? earlier : { version, partial: false }
  sighting.text ??= page?.wholeText
  if (page?.cut) sighting.partial = true
  if (page && page.first <= (sighting.lines ?? 0) + 1) {
    sighting.lines = Math.max(sighting.lines ?? 0, page.last)
    if (page.reachedEnd && !page.cut) sighting.partial = false
  }
  seen.set(key, sighting)
}

/** Runs hooks that may format a file which the model has just written. Their change is no reason to refuse its next Write. */
export async function allowingRewrite<Result>(
  path: string,
  workspace: Workspace,
  hooks: () => Promise<Result>,
): Promise<Result> {
  const sighting = workspace.seen.get(realPath(path))
  const versionNow = (): string | undefined => {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats && versionOf(stats)
  }
  const wasCurrent = sighting && sighting.version === versionNow()
  const began = Date.now()
  const result = await hooks()
  if (wasCurrent && Date.now() - began < MAX_FORMATTER_MS) sighting.version = versionNow() ?? sighting.version
  return result
}

/** For a file that was seen at that time, by an earlier process. */
export function markSeenAt(path: string, time: number, { seen }: Workspace): void {
  try {
    const stats = statSync(path)
    seen.set(realPath(path), {
      version: Math.floor(stats.mtimeMs) <= time ? versionOf(stats) : 'older',
      partial: false,
    })
  } catch {
    // It is gone, so there is nothing to protect.
  }
}

export function mustRead(path: string, knowledge: Exclude<Knowledge, 'current'>): Error {
  const causes = {
    unread: 'has not been read yet. Read it first.',
    stale: 'has been modified since it was read. Read it again, and keep those changes.',
    partial: 'has been read only in part. Read the rest first, or use Edit.',
  }
  return new Error(`${path} ${causes[knowledge]}`)
}
