import { defineTool, type Tool } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'

const INPUT = {
  type: 'object',
  properties: { to: { type: 'string' }, message: { type: 'string' } },
  required: ['to', 'message'],
} as const

export function sendMessageTool(agent: Agent): Tool {
  return defineTool({
    name: 'SendMessage',
    description: 'Resumes a finished subagent, by id, with its context.',
    inputSchema: INPUT,
    maxResultChars: 32_000,
    describe: ({ to }) => ({
      title: to,
      access: { kind: 'internal', subject: agent.finished.get(to)?.definition.name },
    }),
    run: async (input, context) => (await import('../agent/delegation.ts')).resumeSubagent(agent, input, context),
  })
}
