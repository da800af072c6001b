// The to-do list and the background tasks, above the prompt.
import { count } from '../../../base/text.ts'
import type { SessionStatus } from '../../../engine/session/status.ts'
import { todoRows } from '../entries/todos.ts'
import { indent, oneLine, shorten } from '../layout.ts'
import { dim } from '../style.ts'

const MAX_TODOS = 6
const MAX_TASKS = 3
const TASK_KINDS = { local_bash: 'shell', local_agent: 'agent', mcp_task: 'MCP' }

export function openTodoRows({ todos }: SessionStatus, width: number): string[] {
  const firstOpen = todos.findIndex(({ status }) => status !== 'completed')
  if (firstOpen < 0) return []
  const start = Math.max(0, Math.min(firstOpen - 1, todos.length - MAX_TODOS))
  const later = todos.length - start - MAX_TODOS
  const rows = todoRows(todos.slice(start, start + MAX_TODOS), width - 2)
  return indent(later > 0 ? [...rows, dim(`… ${later} more`)] : rows)
}

export function taskRows({ tasks }: SessionStatus, width: number): string[] {
  const running = tasks.filter(({ status }) => status === 'running')
  const lines =
    running.length > MAX_TASKS
      ? [`${count(running.length, 'task')} in the background (/tasks)`]
      : running.map(({ type, description }) => `background ${TASK_KINDS[type]}: ${oneLine(description)}`)
  return lines.map((line) => dim(shorten(`  ◌ ${line}`, width)))
}
