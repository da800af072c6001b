import { raw, type Step } from '../support/model/steps.ts'

/** An answer in Anthropic's format that arrives a few characters at a time, `pace` milliseconds apart. */
export function trickle(text: string, pace = 2): Step {
  const deltas = text.match(/.{1,9}/gs) ?? []
  const usage = { input_tokens: 1, output_tokens: 1 }
  const frames = [
    {
      type: 'message_start',
      message: { id: 'msg_1', type: 'message', role: 'assistant', model: 'm', content: [], usage },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...deltas.map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
  return { ...raw(...frames), pace }
}
