import { defineTool } from './types.ts'

export const taskStopTool = defineTool({
  name: 'TaskStop',
  description: 'Stop a background command or agent.',
  inputSchema: { type: 'object', properties: { task_id: { type: 'string' } } },
  describe: (input) => ({ title: idIn(input), access: { kind: 'internal' } }),
  async run(input, { tasks }) {
    const id = idIn(input)
    const task = await tasks.stop(id)
    if (!task) {
      const running = tasks.running().map((other) => other.id)
      throw new Error(`No task has the id "${id}". Running: ${running.join(', ') || 'none'}.`)
    }
    const message = task.status === 'stopped' ? `Stopped ${id}.` : `${id} had already ${task.status}.`
    return { content: message, details: { message, task_id: id, task_type: task.type, command: task.description } }
  },
})

/** `shell_id` is the older name. */
function idIn(input: { task_id?: string; shell_id?: unknown }): string {
  return String(input.task_id ?? input.shell_id ?? '')
}
