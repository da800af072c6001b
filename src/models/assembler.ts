// Builds a reply from events in the form of Anthropic's stream, which every wire format is translated into.

import { messageOf } from '../base/errors.ts'
import { isObject, type JsonObject } from '../base/schema.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../store/nesting.ts'
import { textBlock } from './blocks.ts'
import { ModelError } from './failures.ts'
import { costOf } from './price.ts'
import type { Target, WireEvent } from './target.ts'
import { toolCalled } from './tool-specs.ts'
import type { Block, Reply, StopReason, ToolSpec, ToolUseBlock, Usage } from './types.ts'

interface Draft {
  start: JsonObject
  /** The text, the thinking or the JSON of the arguments. */
  body: string
  signature: string
  closed: boolean
}

interface ReportedUsage extends Partial<Usage> {
  cache_creation?: { ephemeral_1h_input_tokens?: number }
  /** In dollars, from a provider that does its own sums. */
  cost?: number
}

const CUT_OFF: readonly unknown[] = ['max_tokens', 'model_context_window_exceeded']
const KEPT_AS_SENT: readonly unknown[] = [...CUT_OFF, 'stop_sequence', 'pause_turn', 'refusal']

export class Assembler {
  complete = false
  requestId?: string
  private id = 'msg'
  private stopReason: unknown
  private readonly usage: ReportedUsage = {}
  private readonly drafts: Draft[] = []

  /** Blocks as they began, those of the provider's own tools too. */
  get starts(): JsonObject[] {
    return this.drafts.flat().map((draft) => draft.start)
  }

  add(event: WireEvent): void {
    const draft = this.drafts[event.index as number]
    const { delta, message, content_block: start } = event as Record<string, JsonObject | undefined>
    if (event.type === 'message_start' && typeof message?.id === 'string') this.id = message.id
    if (event.type === 'message_delta') this.stopReason = delta?.stop_reason ?? this.stopReason
    if (event.type === 'message_stop') this.complete = true
    if (event.type === 'content_block_stop' && draft) draft.closed = true
    if (event.type === 'content_block_start' && start) {
      const body = String(start.text ?? start.thinking ?? '')
      this.drafts[event.index as number] = { start, body, signature: String(start.signature ?? ''), closed: false }
    }
    if (event.type === 'content_block_delta' && draft && delta) {
      draft.body += delta.text ?? delta.thinking ?? delta.partial_json ?? ''
      draft.signature += delta.signature ?? ''
    }
    // Counts are cumulative, and null where they have not changed.
    const usage = message?.usage ?? event.usage
    if (!isObject(usage)) return
    for (const key in usage) if (usage[key] != null) (this.usage as JsonObject)[key] = usage[key]
  }

  reply(target: Target, tools: readonly ToolSpec[], usedCallIds: ReadonlySet<string>): Reply {
    if (this.stopReason === 'schema_enforcement_failed') {
      throw new ModelError('server_error', 'The reply did not fit the schema of its tool call.')
    }
    const content: Block[] = []
    const malformed: Record<string, string> = {}
    const isTaken = (id: string): boolean =>
      usedCallIds.has(id) || content.some((block) => block.type === 'tool_use' && block.id === id)
    for (const draft of this.drafts.flat()) {
      if (draft.start.type !== 'tool_use') content.push(...plainBlock(draft))
      else if (this.mayRun(draft)) content.push(callBlock(draft, tools, isTaken, malformed))
    }
    const ending = content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn'
    return {
      id: `${this.id}_${randomId()}`,
      model: target.model,
      content,
      malformedCalls: Object.keys(malformed).length > 0 ? malformed : undefined,
      stopReason: KEPT_AS_SENT.includes(this.stopReason) ? (this.stopReason as StopReason) : ending,
      requestId: this.requestId,
      ...this.accounts(target),
    }
  }

  /** A call that was cut off can be valid JSON and still be wrong, so the last one never runs. */
  private mayRun(call: Draft): boolean {
    const wasCutOff = CUT_OFF.includes(this.stopReason) && call === this.drafts.at(-1)
    return call.closed && !wasCutOff && this.stopReason !== 'refusal'
  }

  private accounts({ traits: { price } }: Target): Pick<Reply, 'usage' | 'costUsd'> {
    const { cost, cache_creation, server_tool_use, ...counts } = this.usage
    const usage: Usage = {
      input_tokens: counts.input_tokens ?? 0,
      output_tokens: counts.output_tokens ?? 0,
      cache_creation_input_tokens: counts.cache_creation_input_tokens ?? 0,
      cache_read_input_tokens: counts.cache_read_input_tokens ?? 0,
      ...(server_tool_use && { server_tool_use }),
    }
    const hourWrites = cache_creation?.ephemeral_1h_input_tokens ?? 0
    return { usage, costUsd: typeof cost === 'number' ? cost : price && costOf(usage, price, hourWrites) }
  }
}

function plainBlock({ start, body, signature, closed }: Draft): Block[] {
  if (start.type === 'text' && /\S/.test(body)) return [textBlock(body)]
  if (start.type === 'thinking' && closed) return [{ type: 'thinking', thinking: body, signature }]
  return start.type === 'redacted_thinking' ? [{ type: 'redacted_thinking', data: String(start.data) }] : []
}

function callBlock(
  { start, body }: Draft,
  tools: readonly ToolSpec[],
  isTaken: (id: string) => boolean,
  malformed: Record<string, string>,
): ToolUseBlock {
  // Some servers give no id, or the same one every time, which another provider would reject later.
  const given = String(start.id ?? '')
  const id = /^[\w-]+$/.test(given) && !isTaken(given) ? given : `call_${randomId()}${randomId()}`
  const name = String(start.name || 'unnamed')
  const call: ToolUseBlock = { type: 'tool_use', id, name: toolCalled(name, tools)?.name ?? name, input: {} }
  try {
    const input: unknown = body.trim() ? JSON.parse(body) : (start.input ?? {})
    if (!isObject(input)) malformed[id] = 'The arguments must be a JSON object.'
    else if (isTooDeep(input)) malformed[id] = `The arguments are ${NESTED_TOO_DEEPLY}.`
    else return { ...call, input }
  } catch (error) {
    malformed[id] = `The arguments are not valid JSON: ${messageOf(error)}`
  }
  return call
}

function randomId(): string {
  return Math.random().toString(36).slice(2, 10)
}
