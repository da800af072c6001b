import { defineTool } from './types.ts'

export const todoWriteTool = defineTool({
  name: 'TodoWrite',
  description: 'Show the user a checklist for long work. Send the whole list, with one item in_progress.',
  inputSchema: {
    type: 'object',
    properties: {
      todos: {
        type: 'array',
        items: {
          type: 'object',
          properties: {
            content: { type: 'string' },
            status: { type: 'string', enum: ['pending', 'in_progress', 'completed'] },
            activeForm: { type: 'string', description: 'Like "Running tests"' },
          },
          required: ['content', 'status'],
        },
      },
    },
    required: ['todos'],
  },
  describe: ({ todos }) => ({
    title: todos.find(({ status }) => status === 'in_progress')?.content ?? '',
    access: { kind: 'internal' },
  }),
  async run({ todos }, { workspace }) {
    const oldTodos = workspace.todos
    const open = todos.filter(({ status }) => status !== 'completed').length
    workspace.todos = open > 0 ? todos : []
    return { content: `List updated: ${open} of ${todos.length} left.`, details: { oldTodos, newTodos: todos } }
  },
})
