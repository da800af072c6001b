// Thinking blocks are signed, and valid only after the system prompt, tools and messages that preceded them.
// A signature is two digests and needs no state, so one server accepts another's when a conversation is resumed.
import { createHash } from 'node:crypto'
import type { Json } from '../json-lines.ts'
import { type Block, blocksOf } from './content.ts'

export function sealThinking(block: Block, body: Json): object {
  const seal = `${digest(block.thinking ?? '')}.${prefixDigest(body, body.messages.length)}`
  return block.type === 'redacted_thinking' ? { data: seal } : { signature: seal }
}

export function thinkingObjection(body: Json): string | undefined {
  const dropsUnbound = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block'
  for (const [index, message] of body.messages.entries())
    for (const block of blocksOf(message.content).filter(({ type }) => type.endsWith('thinking'))) {
      const [own, prefix] = String(block.signature ?? block.data).split('.')
      if (own !== digest(block.thinking ?? '')) return `messages.${index}: Invalid \`signature\` in \`thinking\` block`
      if (!dropsUnbound && prefix !== prefixDigest(body, index))
        return `messages.${index}: the \`thinking\` block is bound to a different conversation`
    }
}

/** Covers all that precedes the assistant turn to which the message at `index` belongs. */
function prefixDigest({ system, tools = [], messages }: Json, index: number): string {
  const end = messages.slice(0, index).findLastIndex((message: Json) => message.role !== 'assistant') + 1
  const history = messages
    .slice(0, end)
    .flatMap(({ role, content }: Json) => blocksOf(content).map((block) => [role, block]))
  const loadedTools = tools.filter((tool: Json) => !tool.defer_loading)
  return digest(JSON.stringify([blocksOf(system), loadedTools, history], canonical))
}

/** Cache markers, the order of keys and the two spellings of plain text make no difference. */
function canonical(key: string, value: Json): unknown {
  if (key === 'cache_control') return undefined
  if (value?.constructor !== Object) return value
  const spelt = value.type === 'tool_result' ? { ...value, content: blocksOf(value.content) } : value
  return Object.fromEntries(Object.entries(spelt).sort(([a], [b]) => (a < b ? -1 : 1)))
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16)
