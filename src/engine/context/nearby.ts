import { matchesPaths } from '../../extensions/instructions/globs.ts'
import type { Skill } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import { reportProblems } from '../session/runtime.ts'
import { loadSkillsAbove, skillsOf } from '../skills/available.ts'
import { listSkills } from './briefing.ts'
import { addInstructions } from './notes.ts'

export async function learnAround(agent: Agent, path: string): Promise<void> {
  if (agent.isJudge || agent.runtime.options.bare) return
  addInstructions(agent, await agent.instructions.forFile(path))
  reportProblems(agent.runtime, agent.instructions.problems)
  for (const skill of await skillsAround(agent, path)) {
    const text = listSkills(agent, [skill])
    if (text) agent.inbox.add({ topic: `skills:${skill.name}`, text, trigger: path })
  }
}

async function skillsAround(agent: Agent, path: string): Promise<Skill[]> {
  const { workspace } = agent
  const found = loadSkillsAbove(agent, path).filter(({ paths }) => !paths)
  for (const skill of skillsOf(agent)) {
    if (skill.paths && (await matchesPaths(skill.paths, workspace.root, path))) found.push(skill)
  }
  return found
}
