// The `task_…` messages. To hosts, every subagent is a task, also one that its caller waits for.
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { callsOf, textOf } from '../../models/blocks.ts'
import type { Reply, ToolUseBlock } from '../../models/types.ts'
import type { Task, TaskEnding } from '../../tools/tasks.ts'
import type { ToolResult } from '../../tools/types.ts'
import { type Body, system, userText } from './body.ts'

export class TaskMessages {
  /** By the id of the call that started the task. */
  private readonly running = new Map<string, { task: Task; isBackground: boolean; toolUses: number }>()

  of(event: EngineEvent, session: Session): Body[] {
    switch (event.type) {
      case 'task': {
        const { task } = event
        const change = task.status === 'running' ? [this.started(task, true)] : this.ended(task, task.status)
        return event.subagent ? change : [...change, backgroundTasks(session)]
      }
      case 'tool_start':
        return this.agentStarted(event.call)
      case 'tool_end':
        return this.agentEnded(event.call, event.result)
      case 'reply':
        return event.subagent ? this.progress(event.subagent.callId, event.reply) : []
      default:
        return []
    }
  }

  /** Hosts expect the subagent's messages to open with its prompt. */
  private agentStarted({ id, name, input }: ToolUseBlock): Body[] {
    if ((name !== 'Agent' && name !== 'Task') || input.run_in_background !== false) return []
    const task = { id, callId: id, type: 'local_agent', status: 'running', startedAt: Date.now() } as const
    return [
      this.started({ ...task, description: String(input.description) }, false),
      userText(String(input.prompt), id),
    ]
  }

  private agentEnded({ id }: ToolUseBlock, { isError, content }: ToolResult): Body[] {
    const entry = this.running.get(id)
    if (!entry || entry.isBackground) return []
    return this.ended({ ...entry.task, summary: textOf(content) }, isError ? 'failed' : 'completed')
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
