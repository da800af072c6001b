// Lets an adapter say what arrived, and turns that into events in the form of Anthropic's stream.
import type { JsonObject } from '../../base/schema.ts'
import type { WireEvent } from '../target.ts'
import type { StopReason } from '../types.ts'

/** As most providers count: `prompt` includes what was read from the cache and written to it. */
export interface TokenCounts {
  prompt?: number
  cached?: number
  cacheWrites?: number
  output?: number
  cost?: number
}

export class ReplyWriter {
  private index = -1
  private open?: unknown

  constructor(private readonly emit: (event: WireEvent) => void) {}

  text(text: string): void {
    if (!text) return
    if (this.open !== 'text') this.start({ type: 'text', text: '' })
    this.delta({ type: 'text_delta', text })
  }

  thinking(thinking: string, signature = ''): void {
    if (!thinking) return
    if (this.open !== 'thinking') this.start({ type: 'thinking', thinking: '', signature })
    this.delta({ type: 'thinking_delta', thinking })
  }

  /** Something that the provider wants back, and that nobody else can read. */
  opaque(data: string): void {
    this.start({ type: 'redacted_thinking', data })
    this.close()
  }

  call(id: string | undefined, name: string, json: string): void {
    this.start({ type: 'tool_use', id, name, input: {} })
    this.delta({ type: 'input_json_delta', partial_json: json })
    this.close()
  }

  finish(stopReason: StopReason, { prompt = 0, cached, cacheWrites, output, cost }: TokenCounts): void {
    this.close()
    const usage = {
      input_tokens: Math.max(0, prompt - (cached ?? 0) - (cacheWrites ?? 0)),
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: cacheWrites,
      output_tokens: output,
      cost,
    }
    this.send({ type: 'message_delta', delta: { stop_reason: stopReason }, usage })
    this.send({ type: 'message_stop' })
  }

  private start(block: JsonObject): void {
    this.close()
    this.send({ type: 'content_block_start', index: this.index + 1, content_block: block })
    this.index++
    this.open = block.type
  }

  private delta(delta: JsonObject): void {
    this.send({ type: 'content_block_delta', index: this.index, delta })
  }

  private close(): void {
    if (this.open) this.send({ type: 'content_block_stop', index: this.index })
    this.open = undefined
  }

  private send(event: WireEvent): void {
    const isFirst = this.index < 0 && event.type !== 'message_stop'
    if (isFirst) this.emit({ type: 'message_start', message: { type: 'message', role: 'assistant', content: [] } })
    this.emit(event)
  }
}
