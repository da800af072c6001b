// OpenAI's Chat Completions.
import type { Json } from '../json-lines.ts'
import { type Block, textOf } from './content.ts'
import { argumentsOf, promptTokens, type Reply, sameIds, toolNameObjection, type WireFormat } from './format.ts'

const FINISH_REASONS: Record<string, string> = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  refusal: 'content_filter',
}

const isSystem = ({ role }: Json) => role === 'system' || role === 'developer'
const toolCall = (block: Block, text: string) => ({
  id: block.id,
  type: 'function',
  function: { name: block.name, arguments: text },
})
const finishReason = ({ stopReason }: Reply) => FINISH_REASONS[stopReason] ?? stopReason

export const chat: WireFormat = {
  read: ({ messages, tools = [] }) => ({
    system: textOf(messages.filter(isSystem).map(({ content }: Json) => ({ type: 'text', text: textOf(content) }))),
    messages: messages.filter((message: Json) => !isSystem(message)).map(readMessage),
    tools: tools.map((tool: Json) => tool.function),
  }),
  objection({ messages, tools = [] }) {
    const names = tools.map((tool: Json) => tool.function?.name ?? '')
    return toolNameObjection(names, 64) ?? historyObjection(messages)
  },
  seal: () => ({}),
  whole(reply) {
    const calls = reply.blocks.filter(({ type }) => type === 'tool_use').map((b) => toolCall(b, argumentsOf(b)))
    const message = { role: 'assistant', content: textOf(reply.blocks), tool_calls: calls.length ? calls : undefined }
    const choices = [{ index: 0, message, finish_reason: finishReason(reply) }]
    return { id: reply.id, model: reply.model, object: 'chat.completion', choices, usage: usageOf(reply) }
  },
  *stream(reply, body) {
    const head = { id: reply.id, model: reply.model, object: 'chat.completion.chunk', created: 1 }
    for (const delta of deltas(reply.blocks)) yield { ...head, choices: [{ index: 0, delta, finish_reason: null }] }
    yield { ...head, choices: [{ index: 0, delta: {}, finish_reason: finishReason(reply) }] }
    if (body.stream_options?.include_usage) yield { ...head, choices: [], usage: usageOf(reply) }
    yield 'data: [DONE]\n\n'
  },
}

function readMessage({ role, content, tool_call_id }: Json) {
  if (role !== 'tool') return { role, content }
  return { role, content: [{ type: 'tool_result', tool_use_id: tool_call_id, content }] }
}

function historyObjection(messages: Json[]): string | undefined {
  let asked: string[] = []
  let answered: string[] = []
  for (const message of [...messages, { role: 'end' }]) {
    if (message.role === 'tool') {
      answered.push(message.tool_call_id)
      continue
    }
    if (!sameIds(asked, answered)) return 'tool_calls and tool messages do not pair up'
    const calls: Json[] = message.tool_calls ?? []
    if (message.tool_calls?.length === 0) return 'tool_calls must not be an empty array'
    if (calls.some((call) => typeof call.function.arguments !== 'string')) return 'arguments must be a JSON string'
    asked = calls.map((call) => call.id)
    answered = []
  }
}

function* deltas(blocks: Block[]): Iterable<object> {
  let index = 0
  yield { role: 'assistant' }
  for (const block of blocks) {
    if (block.type === 'text') yield { content: block.text }
    if (block.type === 'thinking') yield { reasoning_content: block.thinking }
    if (block.type !== 'tool_use') continue
    yield { tool_calls: [{ index, ...toolCall(block, '') }] }
    yield { tool_calls: [{ index: index++, function: { arguments: argumentsOf(block) } }] }
  }
}

const usageOf = (reply: Reply) => ({
  prompt_tokens: promptTokens(reply),
  completion_tokens: reply.usage.output_tokens,
  prompt_tokens_details: { cached_tokens: reply.usage.cache_read_input_tokens },
})
