// Engine events as the messages of stream-json, which the Agent SDK's programs also read.
import { randomUUID } from 'node:crypto'
import { VERSION } from '../../base/version.ts'
import { commandsOf } from '../../engine/commands.ts'
import type { EngineEvent } from '../../engine/events.ts'
import type { Runtime } from '../../engine/runtime.ts'
import type { Session } from '../../engine/session.ts'
import { skillsOf } from '../../engine/skills.ts'
import { errorName } from '../../engine/turn.ts'
import { availableAgents } from '../../extensions/agents/builtin.ts'
import type { HookRun } from '../../extensions/hooks/types.ts'
import type { Problem } from '../../setup/types.ts'
import type { Task } from '../../tools/tasks.ts'
import type { Tool } from '../../tools/types.ts'
import type { SDKMessage, StreamEvent } from '../sdk/types/messages.ts'
import { resultMessage } from './result.ts'

export interface StreamOptions {
  includePartialMessages?: boolean
  includeHookEvents?: boolean
  forwardSubagentText?: boolean
  replayUserMessages?: boolean
}

type Unstamped<Message> = Message extends unknown ? Omit<Message, 'uuid' | 'session_id'> & { uuid?: string } : never
type Body = Unstamped<SDKMessage>

/** Hosts switch features on by Claude Code's version, so this is the release whose protocol we speak. */
export const PROTOCOL_VERSION = '2.1.358'
const CAPABILITIES = ['interrupt_receipt_v1', 'interrupt_cancel_queued_v1']

export async function initMessage(session: Session): Promise<SDKMessage> {
  return initMessageWith(session, await session.tools())
}

export function initMessageWith(session: Session, tools: readonly Tool[]): SDKMessage {
  const { runtime } = session
  const { setup, servers } = runtime
  const status = session.status()
  const names = [...tools, ...(servers?.tools() ?? [])].map(({ name }) => (name === 'Agent' ? 'Task' : name))
  return stamped(session, {
    type: 'system',
    subtype: 'init',
    cwd: status.cwd,
    model: status.model.name,
    permissionMode: status.mode,
    tools: [...new Set(names)],
    mcp_servers: serverStates(session),
    slash_commands: commandsOf(runtime).map(({ name }) => name),
    // Files in a `commands` folder are listed as commands alone.
    skills: skillsOf(runtime.main)
      .filter(({ origin, userInvocable }) => userInvocable && !/(?<!\/skill)\.md$/i.test(origin.file))
      .map(({ name }) => name),
    agents: availableAgents(setup).map(({ name }) => name),
    plugins: setup.plugins.map(({ name, root, id }) => ({ name, path: root, source: id })),
    ...loadErrors(setup.problems),
    output_style: setup.settings.outputStyle ?? 'default',
    apiKeySource: keySource(runtime),
    capabilities: CAPABILITIES,
    claude_code_version: PROTOCOL_VERSION,
    reins_version: VERSION,
  })
}

export function keySource({ models, main }: Runtime): string {
  const credentials = models.credentials(main.model)
  return credentials.ok ? credentials.source : 'none'
}

export async function settledServers(session: Session): Promise<JsonObject[]> {
  await session.runtime.servers?.settled()
  return serverStates(session)
}

function serverStates(session: Session): JsonObject[] {
  return session
    .status()
    .servers()
    .map(({ name, status }) => ({ name, status }))
}

/** Each key is absent when it has nothing to tell, so that CI can test for it. */
function loadErrors(problems: readonly Problem[]): JsonObject {
  const errors = problems.filter(({ severity }) => severity === 'error')
  const plugins = errors.flatMap(({ plugin, message, file }) =>
    plugin ? { plugin, type: 'generic-error', message, path: file } : [],
  )
  const servers = errors.flatMap(({ server, message }) =>
    server ? { name: server, type: 'invalid_config', message } : [],
  )
  return {
    ...(plugins.length > 0 && { plugin_errors: plugins }),
    ...(servers.length > 0 && { mcp_server_errors: servers }),
  }
}

/** `undefined` for an event that has no message, or that was not asked for. */
export function messageFor(session: Session, event: EngineEvent, options: StreamOptions): SDKMessage | undefined {
  const body = bodyOf(session, event, options)
  return body && stamped(session, body)
}

export function stamped(session: Session, body: Body): SDKMessage {
  return { ...body, uuid: body.uuid ?? randomUUID(), session_id: session.runtime.main.conversation.id }
}

function bodyOf(session: Session, event: EngineEvent, options: StreamOptions): Body | undefined {
  const parent_tool_use_id = event.subagent?.callId ?? null
  switch (event.type) {
    case 'prompt': {
      const message = { role: 'user', content: event.content } as const
      return options.replayUserMessages
        ? { type: 'user', message, parent_tool_use_id, uuid: event.uuid, isReplay: true }
        : undefined
    }
    case 'stream':
      return options.includePartialMessages && !event.subagent
        ? { type: 'stream_event', event: event.event as StreamEvent, parent_tool_use_id }
        : undefined
    case 'reply': {
      const { id, model, stopReason, usage } = event.reply
      const content = event.reply.content.filter(
        ({ type }) => !event.subagent || options.forwardSubagentText || type === 'tool_use',
      )
      const message = {
        id,
        type: 'message',
        role: 'assistant',
        model: model.id,
        content,
        stop_reason: stopReason,
        stop_sequence: null,
        usage,
      } as const
      return content.length > 0 ? { type: 'assistant', message, parent_tool_use_id, uuid: event.uuid } : undefined
    }
    case 'tool_end': {
      const { content, details, isError = false } = event.result
      const block = { type: 'tool_result', tool_use_id: event.call.id, content, is_error: isError } as const
      return {
        type: 'user',
        message: { role: 'user', content: [block] },
        parent_tool_use_id,
        tool_use_result: details,
        uuid: event.uuid,
      }
    }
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
      return taskMessage(event.task)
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
      return resultMessage(session, event.result)
    case 'turn_start':
    case 'tool_start':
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

function taskMessage({ id, type, description, callId, status, outputFile = '', summary = '' }: Task): Body {
  const task = { task_id: id, tool_use_id: callId }
  return status === 'running'
    ? system('task_started', { ...task, description, task_type: type, is_backgrounded: true })
    : system('task_notification', { ...task, status, output_file: outputFile, summary })
}
