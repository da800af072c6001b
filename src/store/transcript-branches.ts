// Claude Code leaves parts of a conversation off the chain of parents. They are put back here.
import { isObject } from '../base/schema.ts'
import type { Entry } from './transcript-reader.ts'

export function withBranches(chain: readonly Entry[], entries: readonly Entry[]): readonly Entry[] {
  if (chain.length === entries.length) return chain
  return withWholeReplies(withPreserved(chain, entries), entries)
}

/** A compaction may keep the latest messages as they were. They belong after the anchor, which is its summary. */
export function preservedBy({ compactMetadata }: Entry): { uuids: unknown[]; anchorUuid: unknown } | undefined {
  const preserved = isObject(compactMetadata) ? compactMetadata.preservedMessages : undefined
  if (!isObject(preserved) || !Array.isArray(preserved.uuids)) return undefined
  return { uuids: preserved.uuids, anchorUuid: preserved.anchorUuid }
}

function withPreserved(chain: readonly Entry[], entries: readonly Entry[]): readonly Entry[] {
  const preserved = chain[0] && preservedBy(chain[0])
  if (!preserved) return chain
  const missing = new Set(preserved.uuids)
  for (const { uuid } of chain) missing.delete(uuid)
  const kept = entries.filter(({ uuid }) => missing.delete(uuid))
  return chain.flatMap((entry) => (entry.uuid === preserved.anchorUuid ? [entry, ...kept] : [entry]))
}

/** Each block of a reply is an entry, and the chain goes on from the call that finished last. */
function withWholeReplies(chain: readonly Entry[], entries: readonly Entry[]): Entry[] {
  const onChain = new Set(chain.map(({ uuid }) => uuid))
  const strays = new Map(
    entries.filter((entry) => replyIdOf(entry) && !onChain.has(entry.uuid)).map((entry) => [entry.parentUuid, entry]),
  )
  return chain.flatMap((entry) => {
    const blocks = [entry]
    for (const { uuid } of blocks) {
      const next = strays.get(uuid)
      if (next && replyIdOf(next) === replyIdOf(entry) && strays.delete(uuid)) blocks.push(next)
    }
    return blocks
  })
}

function replyIdOf({ type, message }: Entry): unknown {
  return type === 'assistant' && isObject(message) ? message.id : undefined
}
