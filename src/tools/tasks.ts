// Work that goes on in the background: shell commands, subagents and long MCP calls.
import { messageOf } from '../base/errors.ts'

export interface TaskEnding {
  status: 'completed' | 'failed' | 'stopped'
  /** What the model is told. */
  summary: string
}

export interface Task {
  id: string
  type: 'local_bash' | 'local_agent' | 'mcp_task'
  description: string
  callId: string
  outputFile?: string
  startedAt: number
  status: 'running' | TaskEnding['status']
  summary?: string
}

export type TaskStart = Pick<Task, 'type' | 'description' | 'callId' | 'outputFile'> & {
  id?: string
  ending: Promise<TaskEnding>
  /** Must make `ending` settle soon. */
  stop(): void
}

/** Random, so that neither another agent's task nor one from before a resume is taken for this one. */
function newTaskId(): string {
  return `t${Math.random().toString(36).slice(2, 9)}`
}

export class Tasks {
  /** One for each command that a call is waiting for. Calling it makes that command a background task. */
  readonly detachers = new Set<() => void>()
  private readonly entries = new Map<string, { task: Task; stop(): void; ended: Promise<void> }>()
  private leftovers = 0

  /** `onChange` is called when a task starts and when it ends. */
  constructor(private readonly onChange: (task: Task) => void) {}

  start({ ending, stop, id = newTaskId(), ...facts }: TaskStart): Task {
    const task: Task = { ...facts, id, startedAt: Date.now(), status: 'running' }
    const ended = ending
      .catch((error): TaskEnding => ({ status: 'failed', summary: messageOf(error) }))
      .then(({ status, summary }) => {
        Object.assign(task, { status: task.status === 'stopped' ? 'stopped' : status, summary })
        this.onChange({ ...task })
      })
    this.entries.set(id, { task, stop, ended })
    this.onChange({ ...task })
    return task
  }

  /** Counts processes that a command left running with `&`. They are not tasks, but they may still change files. */
  noteLeftovers(ended: Promise<void>): void {
    this.leftovers++
    ended.then(() => this.leftovers--)
  }

  /** Whether nothing runs in the background. */
  get isQuiet(): boolean {
    return this.leftovers === 0 && this.running().length === 0
  }

  list(): Task[] {
    return [...this.entries.values()].map(({ task }) => task)
  }

  running(type?: Task['type']): Task[] {
    return this.list().filter((task) => task.status === 'running' && (!type || task.type === type))
  }

  /** Resolves once the task has ended, or to `undefined` if there is none of that id. */
  async stop(id: string): Promise<Task | undefined> {
    const entry = this.entries.get(id)
    if (entry?.task.status === 'running') {
      entry.task.status = 'stopped'
      entry.stop()
    }
    await entry?.ended
    return entry?.task
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.running().map(({ id }) => this.stop(id)))
  }
}
