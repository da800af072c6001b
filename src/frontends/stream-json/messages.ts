// Engine events as the messages of stream-json, which the Agent SDK's programs also read.
import { randomUUID } from 'node:crypto'
import { noUsage } from '../../engine/conversation/ledger.ts'
import type { Ending, EngineEvent, TurnResult } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { errorName } from '../../engine/turn/turn.ts'
import type { HookRun } from '../../extensions/hooks/types.ts'
import { textBlock, textOf } from '../../models/blocks.ts'
import type { Block, Reply, ToolUseBlock } from '../../models/types.ts'
import type { Task } from '../../tools/tasks.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { SDKAssistantMessage, SDKMessage, StreamEvent } from '../sdk/types/messages.ts'
import { fullUsage, resultMessage } from './result.ts'

export interface StreamOptions {
  includePartialMessages?: boolean
  includeHookEvents?: boolean
  forwardSubagentText?: boolean
  replayUserMessages?: boolean
}

type Unstamped<Message> = Message extends unknown ? Omit<Message, 'uuid' | 'session_id'> & { uuid?: string } : never
type Body = Unstamped<SDKMessage>
type EventOf<Type> = Extract<EngineEvent, { type: Type }>

/** Empty for an event that has no message, or that was not asked for. */
export function messagesFor(session: Session, event: EngineEvent, options: StreamOptions): SDKMessage[] {
  return [bodiesOf(session, event, options) ?? []].flat().map((body) => stamped(session, body))
}

export function stamped(session: Session, body: Body): SDKMessage {
  const session_id = session.runtime.main.conversation.id
  return { ...body, uuid: body.uuid ?? randomUUID(), session_id, timestamp: new Date().toISOString() }
}

function bodiesOf(session: Session, event: EngineEvent, options: StreamOptions): Body[] | Body | undefined {
  const parent_tool_use_id = event.subagent?.callId ?? null
  switch (event.type) {
    case 'stream':
      return options.includePartialMessages && !event.subagent
        ? { type: 'stream_event', event: event.event as StreamEvent, parent_tool_use_id }
        : undefined
    case 'reply':
      return replyMessages(event, options)
    case 'tool_start':
      return awaitedAgentMessages(event.call)
    case 'tool_end':
      return [...awaitedAgentMessages(event.call, event.result), toolResultMessage(event)]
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
    case 'task':
      return [...taskMessages(event.task), ...(event.subagent ? [] : [liveTasksMessage(session)])]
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
        ...interruption(event.result),
        ...syntheticReply(event.result.ending),
        resultMessage(session, event.result),
      ]
    case 'prompt':
    case 'turn_start':
    case 'tool_output':
    case 'download':
    case 'status':
      return undefined
  }
}

function system<const Subtype, const Fields>(
  subtype: Subtype,
  fields: Fields,
): { type: 'system'; subtype: Subtype } & Fields {
  return { type: 'system', subtype, ...fields }
}

function hookMessage({ id, event, subject, result }: HookRun): Body {
  const hook = { hook_id: id, hook_name: subject ? `${event}:${subject}` : event, hook_event: event }
  if (!result) return system('hook_started', hook)
  const { stdout, stderr, exitCode, verdict } = result
  const outcome =
    verdict === 'cancelled' ? verdict : exitCode || verdict === 'error' || verdict === 'timeout' ? 'error' : 'success'
  return system('hook_response', { ...hook, stdout, stderr, output: stdout + stderr, exit_code: exitCode, outcome })
}

/** One for each block. The last has the transcript entry's id, and the others differ from that in the last four digits. */
function replyMessages({ reply, uuid, subagent }: EventOf<'reply'>, { forwardSubagentText }: StreamOptions): Body[] {
  const blocks = reply.content.filter(({ type }) => !subagent || forwardSubagentText || type === 'tool_use')
  return blocks.map((block, index) => {
    const ending = Number.parseInt(uuid.slice(-4), 16) ^ (blocks.length - 1 - index)
    return {
      type: 'assistant',
      message: apiMessage(reply, reply.model.id, block),
      parent_tool_use_id: subagent?.callId ?? null,
      uuid: uuid.slice(0, -4) + ending.toString(16).padStart(4, '0'),
    }
  })
}

/** Hosts know an interrupted turn by this marker. */
function interruption({ ending, stopReason }: TurnResult): Body[] {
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

type TaskFacts = Pick<Task, 'id' | 'type' | 'description' | 'callId' | 'status' | 'outputFile' | 'summary'>

function taskMessages(facts: TaskFacts, is_backgrounded = true): Body[] {
  const { id, type, description, callId, status, outputFile = '', summary = '' } = facts
  const task = { task_id: id, tool_use_id: callId }
  if (status === 'running') return [system('task_started', { ...task, description, task_type: type, is_backgrounded })]
  const patch = { status: status === 'stopped' ? 'killed' : status, end_time: Date.now() } as const
  return [
    system('task_updated', { task_id: id, patch }),
    system('task_notification', { ...task, status, output_file: outputFile, summary }),
  ]
}

/** To hosts, a subagent that its caller waits for is a task too. Its thread opens with its prompt. */
function awaitedAgentMessages({ id, name, input }: ToolUseBlock, result?: ToolResult): Body[] {
  if ((name !== 'Agent' && name !== 'Task') || input.run_in_background !== false) return []
  const task = { id, callId: id, type: 'local_agent', description: String(input.description) } as const
  if (result)
    return taskMessages({ ...task, status: result.isError ? 'failed' : 'completed', summary: textOf(result.content) })
  return [...taskMessages({ ...task, status: 'running' }, false), userText(String(input.prompt), id)]
}

function userText(text: string, parent_tool_use_id: string | null): Body {
  return { type: 'user', message: { role: 'user', content: [textBlock(text)] }, parent_tool_use_id }
}

function liveTasksMessage({ runtime }: Session): Body {
  const tasks = runtime.main.tasks
    .running()
    .map(({ id, type, description }) => ({ task_id: id, task_type: type, description }))
  return system('background_tasks_changed', { tasks })
}
