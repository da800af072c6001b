import { findSkill } from '../../extensions/skills/listing.ts'
import { defineTool, type Tool } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import { skillsOf } from '../skills/available.ts'

const INPUT = {
  type: 'object',
  properties: { skill: { type: 'string' }, args: { type: 'string' } },
  required: ['skill'],
} as const

export function skillTool(agent: Agent): Tool {
  return defineTool({
    name: 'Skill',
    description:
      'Load the instructions of a listed skill, to carry out with your other tools. Do this first when the task fits one.',
    inputSchema: INPUT,
    normalise: (input) => ({
      ...input,
      skill: findSkill(skillsOf(agent), input.skill.replace(/^\//, ''))?.name ?? input.skill,
    }),
    describe({ skill: name, args }) {
      const skill = findSkill(skillsOf(agent), name)
      const subject = args ? `${name} ${args}` : name
      // The model must not be able to widen its own rights unasked.
      const grants = skill?.modelInvocable && (skill.allowedTools.length > 0 || skill.hooks.length > 0)
      return {
        title: subject,
        access: grants ? { kind: 'external', readOnly: true, subject } : { kind: 'internal', subject },
      }
    },
    async run({ skill: name, args = '' }, { callId, signal }) {
      const skill = findSkill(skillsOf(agent), name)
      if (!skill) return { content: `There is no skill named "${name}".`, isError: true }
      if (!skill.modelInvocable) return { content: `Only the user may run /${name}.`, isError: true }
      const { useSkill } = await import('../skills/use.ts')
      const use = await useSkill(agent, skill, args, { callId, signal })
      return {
        content: use.text,
        isError: use.kind === 'failed',
        details: { success: use.kind !== 'failed', commandName: name },
      }
    },
  })
}
