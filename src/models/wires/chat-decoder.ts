// Reads a Chat Completions stream, with the liberties that compatible servers take.
import { type JsonObject, parseJson } from '../../base/schema.ts'
import { ModelError } from '../failures.ts'
import type { Decoder, WireEvent } from '../target.ts'
import type { StopReason, ToolSpec } from '../types.ts'
import { InlineMarkup } from './inline-markup.ts'
import { ReplyWriter } from './reply-writer.ts'

/** Thinking is signed with the name of the field that it came in, and goes back in the same one. */
export const REASONING_FIELDS = ['reasoning_content', 'reasoning'] as const

interface CallPiece {
  index?: number
  id?: string
  function?: { name?: string; arguments?: string | JsonObject }
}

interface Call {
  index?: number
  id?: string
  name: string
  json: string
}

/** OpenRouter's record of an upstream model's reasoning. */
interface ReasoningDetail {
  type?: string
  index?: number
  text?: string
  summary?: string
  signature?: string
}

interface Delta {
  content?: string | { text?: string }[]
  refusal?: string
  reasoning?: string
  reasoning_content?: string
  reasoning_details?: ReasoningDetail[]
  tool_calls?: CallPiece[]
}

interface Chunk {
  /** `message` is the whole reply, from a server that does not stream. */
  choices?: { finish_reason?: string; delta?: Delta; message?: Delta }[]
  usage?: {
    prompt_tokens?: number
    completion_tokens?: number
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number }
    cost?: number
  }
}

const STOP_REASONS: Readonly<Record<string, StopReason>> = { length: 'max_tokens', content_filter: 'refusal' }

export class ChatDecoder implements Decoder {
  private readonly writer: ReplyWriter
  private readonly markup: InlineMarkup
  private readonly calls: Call[] = []
  private readonly details: ReasoningDetail[] = []
  private finishReason?: string
  private usage: Chunk['usage']

  constructor(
    emit: (event: WireEvent) => void,
    private readonly tools: readonly ToolSpec[],
  ) {
    this.writer = new ReplyWriter(emit)
    this.markup = new InlineMarkup(this.writer)
  }

  event({ choices, usage }: Chunk): void {
    const { message, delta = message, finish_reason } = choices?.[0] ?? {}
    this.usage = usage ?? this.usage
    this.finishReason = finish_reason || this.finishReason
    if (!delta) return
    const field = REASONING_FIELDS.find((name) => delta[name])
    if (field) this.writer.thinking(delta[field] as string, field)
    const text = Array.isArray(delta.content) ? delta.content.map((part) => part.text ?? '').join('') : delta.content
    if (text || delta.refusal) this.markup.add(text || (delta.refusal as string))
    for (const detail of delta.reasoning_details ?? []) this.addDetail(detail)
    for (const piece of delta.tool_calls ?? []) this.addToCall(piece)
  }

  end(announced: boolean): void {
    if (!this.finishReason && !announced) return
    if (this.finishReason === 'error') throw new ModelError('server_error', 'The model failed while it was answering.')
    const printed = this.markup.end(this.calls.length === 0 ? this.tools : [])
    if (this.details.length > 0) this.writer.opaque(JSON.stringify(this.details))
    for (const { name, json } of printed) this.writer.call(undefined, name, json)
    for (const { id, name, json } of this.calls) this.writer.call(id, name, json)
    this.writer.finish(STOP_REASONS[this.finishReason ?? ''] ?? 'end_turn', {
      prompt: this.usage?.prompt_tokens,
      cached: this.usage?.prompt_tokens_details?.cached_tokens,
      cacheWrites: this.usage?.prompt_tokens_details?.cache_write_tokens,
      output: this.usage?.completion_tokens,
      cost: this.usage?.cost,
    })
  }

  private addToCall(piece: CallPiece): void {
    const { index, id, function: part } = piece
    let call = this.calls.findLast((known) => known.index === index)
    if (!call || startsAnother(piece, call)) {
      call = { index, id, name: '', json: '' }
      this.calls.push(call)
    }
    call.id ||= id
    call.name ||= part?.name ?? ''
    const json = part?.arguments ?? ''
    call.json += typeof json === 'string' ? json : JSON.stringify(json)
  }

  /** One detail arrives in many pieces, and its signature is valid for the whole. */
  private addDetail(piece: ReasoningDetail): void {
    const last = this.details.at(-1)
    const key = piece.type === 'reasoning.summary' ? 'summary' : 'text'
    if (!last || last.type !== piece.type || last.index !== piece.index || piece.type === 'reasoning.encrypted') {
      this.details.push(piece)
      return
    }
    last[key] = (last[key] ?? '') + (piece[key] ?? '')
    last.signature ||= piece.signature
  }
}

/** Servers variously give every call the same index, no index, no id, or a new id with each piece. */
function startsAnother({ index, id, function: part }: CallPiece, call: Call): boolean {
  if (!part?.name || !call.name) return false
  if (id && call.id) return id !== call.id
  return index === undefined || (Boolean(part.arguments) && parseJson(call.json) !== undefined)
}
