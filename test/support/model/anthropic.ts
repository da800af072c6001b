import type { Json } from '../json-lines.ts'
import { anthropicObjection } from './anthropic-rules.ts'
import { type Block, textOf } from './content.ts'
import { argumentsOf, type Reply, type WireFormat } from './format.ts'
import { sealThinking } from './thinking.ts'

export const anthropic: WireFormat = {
  read: ({ system, messages, tools = [] }) => ({ system: textOf(system), messages, tools }),
  objection: anthropicObjection,
  seal: sealThinking,
  whole: message,
  *stream(reply) {
    const { stop_reason, stop_details, usage, ...rest } = message(reply)
    const opening = { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } }
    yield { type: 'message_start', message: opening }
    for (const [index, block] of reply.blocks.entries()) {
      const [content_block, ...deltas] = pieces(block)
      yield { type: 'content_block_start', index, content_block }
      for (const delta of deltas) yield { type: 'content_block_delta', index, delta }
      yield { type: 'content_block_stop', index }
    }
    yield { type: 'message_delta', delta: { stop_reason, stop_details, stop_sequence: null }, usage }
    yield { type: 'message_stop' }
  },
}

function message({ id, model, blocks, stopReason, stopDetails, usage }: Reply): Json {
  const stop = { stop_reason: stopReason, stop_details: stopDetails, stop_sequence: null }
  return { id, type: 'message', role: 'assistant', model, content: blocks, ...stop, usage }
}

/** The block as it starts, then its deltas. */
function pieces(block: Block): object[] {
  switch (block.type) {
    case 'text':
      return [
        { ...block, text: '' },
        { type: 'text_delta', text: block.text },
      ]
    case 'thinking':
      return [
        { type: 'thinking', thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ]
    case 'tool_use':
    case 'server_tool_use': {
      const json = argumentsOf(block)
      const parts = [json.slice(0, 5), json.slice(5)]
      return [{ ...block, input: {} }, ...parts.map((partial_json) => ({ type: 'input_json_delta', partial_json }))]
    }
    default:
      return [block]
  }
}
