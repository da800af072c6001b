// Turns a stored transcript, ours or Claude Code's, back into a history that every provider accepts.
import { randomUUID } from 'node:crypto'
import { UserError } from '../../base/errors.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import { callsOf, reminder, textBlock } from '../../models/blocks.ts'
import type { Block, ToolResultBlock, ToolSpec, ToolUseBlock, Usage } from '../../models/types.ts'
import { withBranches } from '../../store/transcript-branches.ts'
import { chainTo, type Entry, readEntries } from '../../store/transcript-reader.ts'
import { costOf, readLatestEntries } from '../../store/transcript-tail.ts'
import { type Item, type Prefix, TRANSCRIPT_FORMAT, withoutThinking } from './history.ts'

export interface Restored {
  prefix?: Prefix
  items: Item[]
  leaf?: string
  deferred?: ToolUseBlock
  /** The name that `--agent` gave. */
  agent?: string
  /** The conversation's model, and how full its window was at the last reply. */
  model?: string
  tokens: number
  costUsd: number
  /** When each call that succeeded was answered, by its id. */
  answeredAt: ReadonlyMap<string, number>
}

const UNKNOWN_OUTCOME =
  'The conversation was cut off during this call, so its outcome is unknown. Check what happened before repeating it.'
const REPLAYABLE = new Set(['text', 'image', 'document', 'tool_use', 'tool_result', 'thinking', 'redacted_thinking'])

export function restore(path: string, upTo?: string): Restored {
  const entries = upTo ? readEntries(path) : readLatestEntries(path)
  const chain = withBranches(chainTo(entries, upTo && entryIdOf(upTo, entries)), entries)
  if (upTo && chain.length === 0) throw new UserError(`${path} has no message with the id ${upTo}.`)
  const prefixAt = chain.findLastIndex((entry) => entry.subtype === 'prefix')
  const stored = chain[prefixAt]
  if (Number(stored?.format) > TRANSCRIPT_FORMAT)
    throw new UserError(`${path} was written by a newer Reins. Upgrade to open it.`)

  const bound = stored ? prefixAt : chain.length
  const items = withoutThinking(itemsOf(chain.slice(0, bound))).concat(itemsOf(chain.slice(bound)))
  const deferredId = chain.at(-1)?.subtype === 'deferred' ? chain.at(-1)?.callId : undefined
  const { results, answeredAt } = resultsIn(entries)
  const lastReply = chain.findLast((entry) => entry.type === 'assistant' && !entry.isApiErrorMessage)
  return {
    prefix: stored && { system: String(stored.system), tools: stored.tools as ToolSpec[] },
    items: withResults(items, results, deferredId),
    leaf: chain.at(-1)?.uuid,
    deferred: deferredId
      ? items.flatMap(({ message }) => callsOf(message.content)).find(({ id }) => id === deferredId)
      : undefined,
    model: lastReply && modelAt(lastReply),
    agent: chain.findLast(({ agentSetting }) => agentSetting)?.agentSetting as string | undefined,
    answeredAt,
    tokens: tokensAt(lastReply),
    costUsd: costOf(entries),
  }
}

/** Hosts see a reply as one line a block, with ids that differ only in their last four digits. */
function entryIdOf(lineId: string, entries: readonly Entry[]): string {
  if (entries.some(({ uuid }) => uuid === lineId)) return lineId
  return entries.find(({ uuid }) => uuid.slice(0, -4) === lineId.slice(0, -4))?.uuid ?? lineId
}

function itemsOf(entries: readonly Entry[]): Item[] {
  return entries.map(itemOf).filter((item) => item !== undefined)
}

/** Results are left out here and put back by id: Claude Code writes those of parallel calls on side branches. */
function itemOf(entry: Entry): Item | undefined {
  const { type, uuid, topic, trigger, author, sessionModel, message, requestId, costUSD } = entry
  if (type === 'attachment') return attachedIn(entry)
  if ((type !== 'user' && type !== 'assistant') || entry.isApiErrorMessage) return undefined
  const content = blocksOf(entry).filter((block) => block.type !== 'tool_result')
  if (type === 'assistant') {
    const record = { message, author, sessionModel, requestId, costUSD }
    return { uuid, kind: 'reply', message: { role: type, content, author: author as string | undefined }, record }
  }
  const kind = entry.isCompactSummary ? 'summary' : entry.isMeta ? 'note' : 'prompt'
  return content.length > 0 ? ({ uuid, kind, message: { role: type, content }, topic, trigger } as Item) : undefined
}

/** What Claude Code attached to a prompt and we cannot find again: a mentioned file as it was, and a hook's context. */
function attachedIn({ uuid, attachment }: Entry): Item | undefined {
  const { type, filename, content } = isObject(attachment) ? attachment : ({} as JsonObject)
  const file = type === 'file' && isObject(content) && isObject(content.file) ? content.file.content : undefined
  const context = type === 'hook_additional_context' ? [content].flat().join('\n') : ''
  const text = typeof file === 'string' ? `@${filename}:\n${file}` : context
  return text ? { uuid, kind: 'note', message: { role: 'user', content: [reminder(text)] } } : undefined
}

function modelAt({ sessionModel, author, message }: Entry): string | undefined {
  const name = sessionModel ?? author ?? (isObject(message) ? message.model : undefined)
  return typeof name === 'string' && name !== '<synthetic>' ? name : undefined
}

function blocksOf({ message }: Entry): Block[] {
  const content = isObject(message) ? message.content : undefined
  const blocks: Block[] = typeof content === 'string' ? [textBlock(content)] : Array.isArray(content) ? content : []
  return blocks.filter((block) => REPLAYABLE.has(block?.type) && (block.type !== 'text' || block.text.trim() !== ''))
}

function resultsIn(entries: readonly Entry[]): { results: Map<string, Item>; answeredAt: Map<string, number> } {
  const results = new Map<string, Item>()
  const answeredAt = new Map<string, number>()
  for (const entry of entries) {
    if (entry.type !== 'user') continue
    blocksOf(entry).forEach((block, index) => {
      if (block.type !== 'tool_result') return
      results.set(block.tool_use_id, resultItem(block, index ? randomUUID() : entry.uuid))
      if (!block.is_error) answeredAt.set(block.tool_use_id, Date.parse(String(entry.timestamp)))
    })
  }
  return { results, answeredAt }
}

/** Follows each run of replies with one result for each of its calls. */
function withResults(items: readonly Item[], results: ReadonlyMap<string, Item>, deferredId: unknown): Item[] {
  const complete: Item[] = []
  let open: ToolUseBlock[] = []
  items.forEach((item, index) => {
    complete.push(item)
    if (item.kind !== 'reply') return
    open.push(...callsOf(item.message.content).filter(({ id }) => id !== deferredId))
    const next = items[index + 1]
    if (next?.kind === 'reply' && replyIdOf(next) === replyIdOf(item)) return
    for (const { id } of open) complete.push(results.get(id) ?? unknownOutcome(id))
    open = []
  })
  return complete
}

function replyIdOf({ record }: Item): unknown {
  return (record as { message?: { id?: unknown } } | undefined)?.message?.id
}

function unknownOutcome(callId: string): Item {
  return resultItem(
    { type: 'tool_result', tool_use_id: callId, content: UNKNOWN_OUTCOME, is_error: true },
    randomUUID(),
  )
}

function resultItem(block: ToolResultBlock, uuid: string): Item {
  const { content = '' } = block
  const kept = typeof content === 'string' ? content : content.filter(({ type }) => REPLAYABLE.has(type))
  return { uuid, kind: 'result', message: { role: 'user', content: [{ ...block, content: kept }] } }
}

function tokensAt(reply: Entry | undefined): number {
  const usage = (isObject(reply?.message) ? reply.message.usage : undefined) as Partial<Usage> | undefined
  const counts = [
    usage?.input_tokens,
    usage?.cache_creation_input_tokens,
    usage?.cache_read_input_tokens,
    usage?.output_tokens,
  ]
  return counts.reduce<number>((sum, tokens) => sum + (tokens ?? 0), 0)
}
