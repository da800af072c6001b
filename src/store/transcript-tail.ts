// A long conversation has been compacted many times, and a resume needs only what followed the last of them.
import { lastOffsetOf } from './json-lines.ts'
import { preservedBy } from './transcript-branches.ts'
import { type Entry, readEntries } from './transcript-reader.ts'

const BOUNDARY = '"subtype":"compact_boundary"'
/** Room for the start of the boundary's line, and for the messages before it that a compaction kept. */
const LEAD_BYTES = 1024 * 1024

/** All that a resume from the last entry needs. */
export function readLatestEntries(path: string): Entry[] {
  const start = (lastOffsetOf(path, BOUNDARY, LEAD_BYTES) ?? 0) - LEAD_BYTES
  const tail = start > 0 ? readEntries(path, start) : []
  return standsAlone(tail) ? tail : readEntries(path)
}

/** A reply records its own cost, and a compaction's boundary the total up to it. */
export function costOf(entries: readonly Entry[]): number {
  const amount = (value: unknown): number => (typeof value === 'number' ? value : 0)
  return entries.reduce((sum, { spentUsd, costUSD }) => amount(spentUsd) || sum + amount(costUSD), 0)
}

/** Whether the tail has all that a resume needs: its chain, the messages that were kept, and the cost so far. */
function standsAlone(tail: readonly Entry[]): boolean {
  const at = tail.findLastIndex(({ subtype }) => subtype === 'compact_boundary')
  const boundary = tail[at]
  if (!boundary) return false
  const later = tail.slice(at)
  const laterIds = new Set(later.map(({ uuid }) => uuid))
  const ids = new Set<unknown>(tail.map(({ uuid }) => uuid))
  return (
    later.every(({ parentUuid }) => !parentUuid || laterIds.has(parentUuid)) &&
    (preservedBy(boundary)?.uuids ?? []).every((uuid) => ids.has(uuid)) &&
    (boundary.spentUsd !== undefined || costOf(tail) === 0)
  )
}
