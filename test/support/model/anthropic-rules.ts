// The requests that the Anthropic Messages API answers with a 400.
import type { Json } from '../json-lines.ts'
import { type Block, blocksOf, textOf } from './content.ts'
import { sameIds, toolNameObjection } from './format.ts'
import { thinkingObjection } from './thinking.ts'

type Turn = { role: string; blocks: Block[] }

export function anthropicObjection(body: Json): string | undefined {
  const missing = ['model', 'max_tokens', 'messages'].find((field) => body[field] === undefined)
  if (missing) return `${missing}: Field required`
  if (Array.isArray(body.system) && body.system.some(isBlankText)) return 'system: blank text block'
  const turns = turnsOf(body.messages)
  const toolNames = (body.tools ?? []).map((tool: Json) => tool.name)
  return (
    toolNameObjection(toolNames, 128) ??
    turns.map((turn, i) => turnObjection(turn, turns[i - 1])?.replace(/^/, `turn ${i}: `)).find(Boolean) ??
    callIdObjection(turns) ??
    endingObjection(turns.at(-1)) ??
    cacheObjection(body) ??
    thinkingObjection(body)
  )
}

/** The API joins neighbouring messages of one role. */
function turnsOf(messages: Json[]): Turn[] {
  const turns: Turn[] = []
  for (const { role, content } of messages) {
    if (role === 'system') continue
    const last = turns.at(-1)
    if (last && last.role === role) last.blocks.push(...blocksOf(content))
    else turns.push({ role, blocks: [...blocksOf(content)] })
  }
  return turns
}

const ofType = (type: string, blocks: Block[] = []) => blocks.filter((block) => block.type === type)
const isBlankText = (block: Block) => block.type === 'text' && block.text.trim() === ''

function turnObjection({ blocks }: Turn, previous: Turn | undefined): string | undefined {
  const results = ofType('tool_result', blocks)
  const asked = ofType('tool_use', previous?.blocks).map((block) => block.id)
  const answered = results.map((block) => block.tool_use_id)
  const nested = results.flatMap(({ content }) => (Array.isArray(content) ? content : []))
  if (!sameIds(asked, answered)) return 'tool_use and tool_result ids do not pair up'
  if (results.some((result, i) => blocks[i] !== result)) return 'tool results must come first'
  if (blocks.length === 0) return 'empty content'
  if (blocks.some(isBlankText) || nested.some(isBlankText)) return 'blank text block'
  if (results.some((result) => result.is_error && !result.content?.length)) return 'an error result has no content'
  if (ofType('tool_use', blocks).some(({ input }) => input?.constructor !== Object)) return 'input is not an object'
  if (!textOf(blocks).isWellFormed()) return 'lone surrogate'
}

function callIdObjection(turns: Turn[]): string | undefined {
  const ids = turns.flatMap((turn) => ofType('tool_use', turn.blocks)).map((block) => block.id)
  if (ids.some((id) => !/^[\w-]+$/.test(id))) return 'tool_use ids must match ^[a-zA-Z0-9_-]+$'
  if (new Set(ids).size < ids.length) return 'tool_use ids must be unique'
}

function endingObjection(last: Turn | undefined): string | undefined {
  if (!last) return 'messages: at least one message is required'
  const resumesPausedTurn = ofType('server_tool_use', last.blocks).length > 0
  if (last.role === 'assistant' && !resumesPausedTurn) return 'This model does not support assistant message prefill'
}

function cacheObjection(body: Json): string | undefined {
  const blocks = body.messages.flatMap((message: Json) => blocksOf(message.content))
  const withNested = blocks.flatMap((block: Block) =>
    Array.isArray(block.content) ? [...block.content, block] : block,
  )
  const marked = [...(body.tools ?? []), ...blocksOf(body.system), ...withNested, body].filter((x) => x.cache_control)
  const lifetimes = marked.map((each) => each.cache_control.ttl ?? '5m')
  if (marked.length > 4) return `A maximum of 4 blocks with cache_control may be provided. Found ${marked.length}.`
  if (lifetimes.join().includes('5m,1h')) return 'a 1h cache_control block must not come after a 5m one'
  if (marked.some((each) => each.type?.endsWith('thinking'))) return 'a thinking block cannot have cache_control'
}
