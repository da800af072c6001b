// Reads a Chat Completions stream, with the liberties that compatible servers take.
import type { JsonObject } from '../../base/schema.ts'
import { ModelError } from '../failures.ts'
import type { Decoder, WireEvent } from '../target.ts'
import type { StopReason } from '../types.ts'
import { ReplyWriter } from './reply-writer.ts'

interface CallPiece {
  index?: number
  id?: string
  function?: { name?: string; arguments?: string | JsonObject }
}

interface Chunk {
  choices?: {
    finish_reason?: string
    delta?: { content?: string; reasoning?: string; reasoning_content?: string; tool_calls?: CallPiece[] }
  }[]
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: { cached_tokens?: number } }
}

const STOP_REASONS: Readonly<Record<string, StopReason>> = { length: 'max_tokens', content_filter: 'refusal' }

export class ChatDecoder implements Decoder {
  private readonly writer: ReplyWriter
  private readonly calls: { index?: number; id?: string; name: string; json: string }[] = []
  private finishReason?: string
  private usage: Chunk['usage']

  constructor(emit: (event: WireEvent) => void) {
    this.writer = new ReplyWriter(emit)
  }

  event({ choices, usage }: Chunk): void {
    const { delta, finish_reason } = choices?.[0] ?? {}
    this.usage = usage ?? this.usage
    this.finishReason = finish_reason || this.finishReason
    this.writer.thinking(delta?.reasoning_content ?? delta?.reasoning ?? '')
    this.writer.text(delta?.content ?? '')
    for (const piece of delta?.tool_calls ?? []) this.addToCall(piece)
  }

  end(): void {
    if (!this.finishReason) return
    if (this.finishReason === 'error') throw new ModelError('server_error', 'The model failed while it was answering.')
    for (const { id, name, json } of this.calls) this.writer.call(id, name, json)
    this.writer.finish(STOP_REASONS[this.finishReason] ?? 'end_turn', {
      prompt: this.usage?.prompt_tokens,
      cached: this.usage?.prompt_tokens_details?.cached_tokens,
      output: this.usage?.completion_tokens,
    })
  }

  private addToCall({ index, id, function: part }: CallPiece): void {
    let call = this.calls.findLast((known) => known.index === index)
    if (!call || (id && call.id && id !== call.id)) {
      call = { index, id, name: '', json: '' }
      this.calls.push(call)
    }
    call.name ||= part?.name ?? ''
    const json = part?.arguments ?? ''
    call.json += typeof json === 'string' ? json : JSON.stringify(json)
  }
}
