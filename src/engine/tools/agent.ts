import { agentNamed } from '../../extensions/agents/available.ts'
import { defineTool, type Tool } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'

const INPUT = {
  type: 'object',
  properties: {
    description: { type: 'string', description: '3-5 words' },
    prompt: { type: 'string' },
    subagent_type: { type: 'string' },
    model: { type: 'string', description: 'opus, sonnet or haiku' },
    run_in_background: {
      type: 'boolean',
      description: 'Default true; false waits for the report',
    },
    isolation: { enum: ['worktree'], type: 'string' },
  },
  required: ['description', 'prompt'],
} as const

const DEFAULT_AGENT_TYPE = 'general-purpose'

export function agentTool(agent: Agent): Tool {
  return defineTool({
    name: 'Agent',
    description:
      'Hand a wide search or independent work to a subagent, which sees only the prompt. You get its report.',
    inputSchema: INPUT,
    maxResultChars: 32_000,
    normalise: (input) => ({
      ...input,
      subagent_type: agentNamed(agent.runtime.setup, input.subagent_type || DEFAULT_AGENT_TYPE).name,
    }),
    describe: ({ description, subagent_type }) => ({
      title: description,
      access: { kind: 'internal', subject: subagent_type },
    }),
    run: async (input, context) => (await import('../agent/delegation.ts')).delegate(agent, input, context),
  })
}
