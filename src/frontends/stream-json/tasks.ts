// The `task_…` messages. To hosts, every subagent is a task, also one that its caller waits for.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { callsOf, textOf } from '../../models/blocks.ts'
import type { Reply, ToolUseBlock } from '../../models/types.ts'
import type { Task, TaskEnding } from '../../tools/tasks.ts'
import type { ToolResult } from '../../tools/types.ts'
import { type Body, system, userText } from './body.ts'

const DELEGATING_TOOLS = ['Agent', 'SendMessage']

export class TaskMessages {
  /** By the id of the call that started the task. */
  private readonly running = new Map<string, { task: Task; isBackground: boolean; toolUses: number }>()
  /** The input of each running call that hands work to a subagent, by the call's id. */
  private readonly delegations = new Map<string, JsonObject>()

  of(event: EngineEvent, session: Session): Body[] {
    return [...(event.subagent ? this.agentStarted(event.subagent.callId) : []), ...this.changes(event, session)]
  }

  private changes(event: EngineEvent, session: Session): Body[] {
    switch (event.type) {
      case 'task': {
        const { task } = event
        const change = task.status === 'running' ? [this.started(task, true)] : this.ended(task, task.status)
        return event.subagent ? change : [...change, backgroundTasks(session)]
      }
      case 'tool_start':
        if (DELEGATING_TOOLS.includes(event.call.name)) this.delegations.set(event.call.id, event.call.input)
        return []
      case 'tool_end':
        this.delegations.delete(event.call.id)
        return this.agentEnded(event.call, event.result)
      case 'reply':
        return event.subagent ? this.progress(event.subagent.callId, event.reply) : []
      default:
        return []
    }
  }

  /** By its first event, a background subagent is a task already. Hosts expect the messages to open with the prompt. */
  private agentStarted(callId: string): Body[] {
    const input = this.delegations.get(callId)
    if (!input || this.running.has(callId)) return []
    const { description = input.to, prompt = input.message } = input
    const task = { id: callId, callId, type: 'local_agent', status: 'running', startedAt: Date.now() } as const
    return [this.started({ ...task, description: String(description) }, false), userText(String(prompt), callId)]
  }

  private agentEnded({ id }: ToolUseBlock, { isError, content, details }: ToolResult): Body[] {
    const entry = this.running.get(id)
    if (!entry || entry.isBackground) return []
    // The details hold the report alone, without what is added for the model.
    const report = !isError && isObject(details) && Array.isArray(details.content) ? details.content : content
    return this.ended({ ...entry.task, summary: textOf(report) }, isError ? 'failed' : 'completed')
  }

  private started(task: Task, isBackground: boolean): Body {
    this.running.set(task.callId, { task, isBackground, toolUses: 0 })
    const { id, callId, description, type } = task
    const ids = { task_id: id, tool_use_id: callId }
    return system('task_started', { ...ids, description, task_type: type, is_backgrounded: isBackground })
  }

  private progress(callId: string, { content, usage }: Reply): Body[] {
    const entry = this.running.get(callId)
    const calls = callsOf(content)
    if (!entry || calls.length === 0) return []
    entry.toolUses += calls.length
    const { id, description, startedAt } = entry.task
    const total_tokens =
      usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens + usage.output_tokens
    return [
      system('task_progress', {
        task_id: id,
        tool_use_id: callId,
        description,
        last_tool_name: calls.at(-1)?.name,
        usage: { total_tokens, tool_uses: entry.toolUses, duration_ms: Date.now() - startedAt },
      }),
    ]
  }

  private ended({ id, callId, outputFile = '', summary = '' }: Task, status: TaskEnding['status']): Body[] {
    this.running.delete(callId)
    const patch = { status: status === 'stopped' ? 'killed' : status, end_time: Date.now() } as const
    return [
      system('task_updated', { task_id: id, patch }),
      system('task_notification', { task_id: id, tool_use_id: callId, status, output_file: outputFile, summary }),
    ]
  }
}

function backgroundTasks({ runtime }: Session): Body {
  const tasks = runtime.main.tasks
    .running()
    .map(({ id, type, description }) => ({ task_id: id, task_type: type, description }))
  return system('background_tasks_changed', { tasks })
}
