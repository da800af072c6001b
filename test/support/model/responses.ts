// OpenAI's Responses API.
import type { Json } from '../json-lines.ts'
import { type Block, blocksOf } from './content.ts'
import { argumentsOf, promptTokens, type Reply, sameIds, toolNameObjection, type WireFormat } from './format.ts'

const INCOMPLETE_REASONS: Record<string, string> = { max_tokens: 'max_output_tokens', refusal: 'content_filter' }

const itemsOf = ({ input }: Json): Json[] => (typeof input === 'string' ? [{ role: 'user', content: input }] : input)
const functionsOf = ({ tools = [] }: Json): Json[] => tools.filter((tool: Json) => tool.type === 'function')

export const responses: WireFormat = {
  read: (body) => ({
    system: body.instructions ?? '',
    messages: itemsOf(body).map(readItem),
    tools: functionsOf(body),
  }),
  objection(body) {
    const callIds = (type: string) => itemsOf(body).flatMap((item) => (item.type === type ? item.call_id : []))
    const names = functionsOf(body).map((tool) => tool.name)
    const paired = sameIds(callIds('function_call'), callIds('function_call_output'))
    return toolNameObjection(names, 64) ?? (paired ? undefined : 'function calls and their outputs do not pair up')
  },
  seal: ({ thinking }) => ({ signature: Buffer.from(thinking).toString('base64') }),
  whole: response,
  *stream(reply) {
    const final = response(reply)
    yield { type: 'response.created', response: { id: reply.id, model: reply.model, status: 'in_progress' } }
    for (const [output_index, item] of final.output.entries()) {
      const { empty, event, delta } = growth(item)
      const place = { output_index, item_id: item.id, content_index: 0, summary_index: 0 }
      yield { type: 'response.output_item.added', output_index, item: { ...item, ...empty } }
      yield { type: `response.${event}.delta`, ...place, delta }
      yield { type: 'response.output_item.done', output_index, item }
    }
    yield { type: `response.${final.status}`, response: final }
  },
}

function readItem({ type, role = 'assistant', content, call_id, output }: Json) {
  if (type !== 'function_call_output') return { role, content: blocksOf(content) }
  return { role: 'tool', content: [{ type: 'tool_result', tool_use_id: call_id, content: output }] }
}

function response(reply: Reply): Json {
  const reason = INCOMPLETE_REASONS[reply.stopReason]
  const { output_tokens, cache_read_input_tokens } = reply.usage
  return {
    id: reply.id,
    model: reply.model,
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: reply.blocks.map((block, index) => ({ id: `${reply.id}_${index}`, ...outputItem(block) })),
    usage: {
      input_tokens: promptTokens(reply),
      input_tokens_details: { cached_tokens: cache_read_input_tokens },
      output_tokens,
      total_tokens: promptTokens(reply) + output_tokens,
    },
  }
}

function outputItem(block: Block): object {
  const { type, id, name, text, thinking, signature } = block
  if (type === 'tool_use') return { type: 'function_call', call_id: id, name, arguments: argumentsOf(block) }
  if (type === 'text') return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }
  return { type: 'reasoning', summary: [{ type: 'summary_text', text: thinking }], encrypted_content: signature }
}

/** How an item starts, and the delta that fills it. */
function growth({ type, content, summary, arguments: input }: Json) {
  if (type === 'function_call') return { empty: { arguments: '' }, event: 'function_call_arguments', delta: input }
  if (type === 'message') return { empty: { content: [] }, event: 'output_text', delta: content[0].text }
  return { empty: { summary: [] }, event: 'reasoning_summary_text', delta: summary[0].text }
}
