// OpenAI's Responses API. Nothing is stored with OpenAI: reasoning travels back and forth encrypted.
import type { JsonObject } from '../../base/schema.ts'
import { effortFor } from '../effort.ts'
import { serverError } from '../failures.ts'
import { isMedia, mediaIn } from '../media.ts'
import { chosenOutputLimit, type Decoder, type Target, uses, type Wire } from '../target.ts'
import { wireName } from '../tool-specs.ts'
import type { Block, InputBlock } from '../types.ts'
import { dataUrl, resultText, shortId } from './openai-common.ts'
import { ReplyWriter } from './reply-writer.ts'

interface OutputItem {
  type: string
  id?: string
  call_id?: string
  name?: string
  arguments?: string
  phase?: string
  content?: { text?: string; refusal?: string }[]
  summary?: unknown[]
  encrypted_content?: string
}

interface ResponseEvent {
  type?: string
  delta?: string
  item?: OutputItem
  response?: {
    error?: JsonObject
    incomplete_details?: { reason?: string }
    usage?: {
      input_tokens?: number
      output_tokens?: number
      input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number }
    }
  }
}

export const responsesWire: Wire = {
  path: () => '/responses',

  preamble: (system, tools) => ({
    instructions: system || undefined,
    // Strict mode, the default, would make every optional parameter required.
    tools: tools.map(({ input_schema, ...tool }) => ({
      type: 'function',
      ...tool,
      parameters: input_schema,
      strict: false,
    })),
    input: [],
  }),

  items: ({ role, blocks }, target) => (role === 'user' ? userItems(blocks, target) : assistantItems(blocks, target)),

  fields(request, target) {
    const reasoning = { effort: effortFor(request, target), summary: uses(target, 'thinking') ? 'auto' : undefined }
    return {
      model: target.model.id,
      stream: true,
      store: false,
      max_output_tokens: chosenOutputLimit(target),
      ...(target.traits.thinking && { include: ['reasoning.encrypted_content'], reasoning }),
    }
  },

  decoder: (emit, _request, target) => new ResponsesDecoder(new ReplyWriter(emit), target),
}

function userItems(blocks: readonly Block[], target: Target): JsonObject[] {
  const results = blocks
    .filter((block) => block.type === 'tool_result')
    .map((result) => {
      const [text, media] = [resultText(result), mediaIn(result)]
      const output = media.length > 0 ? [{ type: 'input_text', text }, ...media.map(inputPart)] : text
      return { type: 'function_call_output', call_id: shortId(result.tool_use_id, target), output }
    })
  const content = blocks.filter((block) => block.type === 'text' || isMedia(block)).map(inputPart)
  return content.length > 0 ? [...results, { type: 'message', role: 'user', content }] : results
}

function inputPart(block: InputBlock): JsonObject {
  if (block.type === 'text') return { type: 'input_text', text: block.text }
  if (block.type === 'image') return { type: 'input_image', image_url: dataUrl(block), detail: 'auto' }
  return { type: 'input_file', filename: 'document.pdf', file_data: dataUrl(block) }
}

function assistantItems(blocks: readonly Block[], target: Target): JsonObject[] {
  const items: JsonObject[] = []
  for (const block of blocks) {
    if (block.type === 'text') items.push({ type: 'message', role: 'assistant', content: block.text })
    if (block.type === 'tool_use') {
      const call = { name: wireName(block.name), arguments: JSON.stringify(block.input) }
      items.push({ type: 'function_call', call_id: shortId(block.id, target), ...call })
    }
    if (block.type !== 'redacted_thinking') continue
    // Either a reasoning item, or the phase of the message before it.
    const kept: JsonObject = JSON.parse(block.data)
    const last = items.at(-1)
    if (kept.type === 'reasoning') items.push(kept)
    else if (last?.type === 'message') last.phase = kept.phase
  }
  return items
}

class ResponsesDecoder implements Decoder {
  private hasStreamedText = false
  private hasRefused = false

  constructor(
    private readonly writer: ReplyWriter,
    private readonly target: Target,
  ) {}

  event({ type, delta = '', item, response = {} }: ResponseEvent): void {
    switch (type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        this.hasStreamedText = true
        this.writer.text(delta)
        break
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        this.writer.thinking(delta)
        break
      case 'response.reasoning_summary_part.done':
        this.writer.thinking('\n\n')
        break
      case 'response.output_item.done':
        if (item) this.finishItem(item)
        break
      case 'response.completed':
      case 'response.incomplete':
        this.finish(response, type === 'response.incomplete')
        break
      case 'response.failed':
        throw serverError(this.target, JSON.stringify(response.error ?? { message: 'The response failed.' }))
    }
  }

  private finishItem({ type, id, summary = [], encrypted_content, phase, content, ...call }: OutputItem): void {
    if (type === 'function_call') this.writer.call(call.call_id, call.name ?? '', call.arguments ?? '')
    if (encrypted_content) this.writer.opaque(JSON.stringify({ type, id, summary, encrypted_content }))
    if (type !== 'message') return
    for (const part of content ?? []) {
      if (!this.hasStreamedText) this.writer.text(part.text ?? part.refusal ?? '')
      this.hasRefused ||= Boolean(part.refusal)
    }
    if (phase) this.writer.opaque(JSON.stringify({ phase }))
    this.hasStreamedText = false
  }

  private finish({ usage, incomplete_details }: NonNullable<ResponseEvent['response']>, isIncomplete: boolean): void {
    const refused = this.hasRefused || incomplete_details?.reason === 'content_filter'
    const ending = isIncomplete ? 'max_tokens' : 'end_turn'
    this.writer.finish(refused ? 'refusal' : ending, {
      prompt: usage?.input_tokens,
      cached: usage?.input_tokens_details?.cached_tokens,
      cacheWrites: usage?.input_tokens_details?.cache_write_tokens,
      output: usage?.output_tokens,
    })
  }
}
