// Engine events as the messages of stream-json, which the Agent SDK's programs also read.

import { randomUUID } from 'node:crypto'
import { isOn } from '../../base/env.ts'
import { noUsage } from '../../engine/conversation/ledger.ts'
import type { Ending, EngineEvent, TurnResult } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { errorName } from '../../engine/turn/turn.ts'
import type { HookRun } from '../../extensions/hooks/types.ts'
import { textBlock, textOf } from '../../models/blocks.ts'
import type { Block, Reply } from '../../models/types.ts'
import type { SDKAssistantMessage, SDKMessage, StreamEvent } from '../sdk/types/messages.ts'
import { type Body, system, userText } from './body.ts'
import { fullUsage, resultMessage } from './result.ts'
import { TaskMessages } from './tasks.ts'

export interface StreamOptions {
  includePartialMessages?: boolean
  includeHookEvents?: boolean
  forwardSubagentText?: boolean
  replayUserMessages?: boolean
}

type EventOf<Type> = Extract<EngineEvent, { type: Type }>

/** Turns one session's events into messages, and hands each to `write`. */
export class MessageStream {
  private readonly tasks = new TaskMessages()
  private isReplyOpen = false

  constructor(
    private readonly session: Session,
    private readonly options: StreamOptions,
    private readonly write: (message: SDKMessage) => void,
  ) {}

  report(event: EngineEvent): void {
    const { session, options } = this
    if (options.includePartialMessages && !event.subagent) this.closeBrokenReply(event)
    for (const body of [this.tasks.of(event, session), bodiesOf(session, event, options) ?? []].flat()) this.send(body)
  }

  send(body: Body): void {
    const session_id = this.session.runtime.main.conversation.id
    this.write({ ...body, uuid: body.uuid ?? randomUUID(), session_id, timestamp: new Date().toISOString() })
  }

  /** Hosts count on a `message_stop` after each `message_start`, also when the stream broke or was interrupted. */
  private closeBrokenReply(event: EngineEvent): void {
    const type = event.type === 'stream' ? event.event.type : event.type
    const isPastReply = type === 'retry' || type === 'message_start' || type === 'turn_end'
    if (this.isReplyOpen && isPastReply)
      this.send({ type: 'stream_event', event: { type: 'message_stop' }, parent_tool_use_id: null })
    if (isPastReply || type === 'message_stop') this.isReplyOpen = type === 'message_start'
  }
}

function bodiesOf(session: Session, event: EngineEvent, options: StreamOptions): Body[] | Body | undefined {
  const parent_tool_use_id = event.subagent?.callId ?? null
  switch (event.type) {
    case 'stream':
      return options.includePartialMessages && !event.subagent
        ? { type: 'stream_event', event: event.event as StreamEvent, parent_tool_use_id }
        : undefined
    case 'reply':
      return replyMessages(event, !event.subagent || forwardsSubagentText(session, options))
    case 'tool_end':
      return toolResultMessage(event)
    case 'retry': {
      const { attempt, maxRetries, delayMs, failure } = event
      const cause = { error_status: failure.status ?? null, error: errorName(failure) }
      return system('api_retry', { attempt, max_retries: maxRetries, retry_delay_ms: delayMs, ...cause })
    }
    case 'denied':
      return system('permission_denied', {
        tool_name: event.call.name,
        tool_use_id: event.call.id,
        message: event.reason,
        agent_id: event.subagent?.id,
      })
    case 'hook':
      return options.includeHookEvents || event.run.event === 'SessionStart' || event.run.event === 'Setup'
        ? hookMessage(event.run)
        : undefined
    case 'notice':
      return system('informational', { content: event.text, level: event.level })
    case 'compacting':
      return event.subagent ? undefined : system('status', { status: 'compacting' })
    case 'compacted':
      return event.subagent
        ? undefined
        : system('compact_boundary', { compact_metadata: { trigger: event.trigger, pre_tokens: event.tokensBefore } })
    case 'conversation_changed':
      return { type: 'conversation_reset', new_conversation_id: session.status().conversationId }
    case 'turn_end':
      return [
        ...whyCutShort(event.result),
        ...syntheticReply(event.result.ending),
        resultMessage(session, event.result),
      ]
    case 'prompt':
    case 'turn_start':
    case 'task':
    case 'tool_start':
    case 'tool_output':
    case 'download':
    case 'status':
      return undefined
  }
}

function forwardsSubagentText({ runtime }: Session, { forwardSubagentText }: StreamOptions): boolean {
  return forwardSubagentText ?? isOn(runtime.setup.env, 'CLAUDE_CODE_FORWARD_SUBAGENT_TEXT')
}

function hookMessage({ id, event, subject, result }: HookRun): Body {
  const hook = { hook_id: id, hook_name: subject ? `${event}:${subject}` : event, hook_event: event }
  if (!result) return system('hook_started', hook)
  const { stdout, stderr, exitCode, verdict } = result
  const hasFailed = exitCode || verdict === 'error' || verdict === 'timeout'
  const outcome = verdict === 'cancelled' ? verdict : hasFailed ? 'error' : 'success'
  return system('hook_response', { ...hook, stdout, stderr, output: stdout + stderr, exit_code: exitCode, outcome })
}

/**
 * One message for each block. The last has the uuid of the reply in the transcript. The others differ from it only in
 * the last four digits, so that `--resume-session-at` finds the reply by any of them.
 */
function replyMessages({ reply, uuid, subagent }: EventOf<'reply'>, withText: boolean): Body[] {
  const blocks = reply.content.filter(({ type }) => withText || type === 'tool_use')
  return blocks.map((block, index) => {
    const suffix = Number.parseInt(uuid.slice(-4), 16) ^ (blocks.length - 1 - index)
    return {
      type: 'assistant',
      message: apiMessage(reply, reply.model.id, block),
      parent_tool_use_id: subagent?.callId ?? null,
      uuid: uuid.slice(0, -4) + suffix.toString(16).padStart(4, '0'),
    }
  })
}

/** Hosts learn from these that a hook has blocked the prompt, or that the turn was interrupted. */
function whyCutShort({ ending, stopReason, steps }: TurnResult): Body[] {
  if (ending.reason === 'hook_stopped' && steps === 0)
    return [system('informational', { content: ending.text, level: 'warning', prevent_continuation: true })]
  if (ending.reason !== 'aborted') return []
  return [userText(`[Request interrupted by user${stopReason === 'tool_use' ? ' for tool use' : ''}]`, null)]
}

/** Hosts that show only the assistant's text must also see a failed request, and what a built-in command says. */
function syntheticReply(ending: Ending): Body[] {
  if ((ending.reason !== 'api_error' && ending.reason !== 'local') || !ending.text) return []
  const reply = { id: randomUUID(), stopReason: 'end_turn', usage: noUsage() } as const
  const error = ending.reason === 'api_error' ? errorName(ending.failure) : undefined
  return [
    {
      type: 'assistant',
      message: apiMessage(reply, '<synthetic>', textBlock(ending.text)),
      parent_tool_use_id: null,
      error,
    },
  ]
}

function apiMessage(
  { id, stopReason, usage }: Pick<Reply, 'id' | 'stopReason' | 'usage'>,
  model: string,
  block: Block,
): SDKAssistantMessage['message'] {
  const stop = { stop_reason: stopReason, stop_sequence: null }
  return { id, type: 'message', role: 'assistant', model, content: [block], ...stop, usage: fullUsage(usage) }
}

function toolResultMessage({ call, result, uuid, subagent }: EventOf<'tool_end'>): Body {
  const { content, details, isError = false } = result
  return {
    type: 'user',
    message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content, is_error: isError }] },
    parent_tool_use_id: subagent?.callId ?? null,
    tool_use_result: isError ? `Error: ${textOf(content)}` : details,
    uuid,
  }
}
