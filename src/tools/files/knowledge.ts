// What the model has seen of each file, so that it does not write over what it has not.
import { readFileSync, type Stats, statSync } from 'node:fs'
import { realPath } from '../../base/paths.ts'
import type { ToolContext } from '../types.ts'
import type { Sighting, Workspace } from '../workspace.ts'
import { shownText } from './inspect.ts'

export const MAX_REMEMBERED_BYTES = 128 * 1024
/** After a longer run of hooks, a change to the file may be the user's and not a formatter's. */
const MAX_FORMATTER_MS = 3000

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

export function mayChangeUnread(path: string, context: ToolContext): boolean {
  return !context.mustReadFirst && context.mayRead(path)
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

/** For a resumed conversation: the model saw the file at that time, so it is stale if it has changed since. */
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
    unread: 'has not been read yet, so nothing was changed. Read it first, then make the change again.',
    stale: 'has been modified since it was read. Read it again, and keep those changes.',
    partial: 'has been read only in part. Read the rest first, or use Edit.',
  }
  return new Error(`${path} ${causes[knowledge]}`)
}
