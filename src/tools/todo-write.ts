import { defineTool } from './types.ts'

export const todoWriteTool = defineTool({
  name: 'TodoWrite',
  description:
    'Keep a checklist that the user sees, for work of three or more steps. Send the whole list each time. ' +
    'Keep one item in_progress, and mark it completed only once it is done and checked.',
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
