// Instructions and skills that come into force once the agent touches a certain file.
import { dirname } from 'node:path'
import { ancestors, isInside } from '../../base/paths.ts'
import { matchesPaths } from '../../extensions/instructions/globs.ts'
import { skillsBelow } from '../../setup/definitions/nested-skills.ts'
import type { Skill } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import { skillsOf } from '../skills/available.ts'
import { listSkills } from './briefing.ts'
import { addInstructions } from './notes.ts'

export async function learnAround(agent: Agent, path: string): Promise<void> {
  if (agent.definition?.omitInstructions || agent.runtime.options.bare) return
  addInstructions(agent, await agent.instructions.forFile(path))
  for (const skill of await skillsAround(agent, path)) {
    const text = listSkills(agent, [skill])
    if (text) agent.inbox.add({ topic: `skills:${skill.name}`, text, trigger: path })
  }
}

async function skillsAround(agent: Agent, path: string): Promise<Skill[]> {
  const { nestedSkills, workspace, runtime } = agent
  if (!isInside(workspace.root, dirname(path))) return []
  const folders = ancestors(dirname(path), workspace.root).slice(0, -1)
  for (const folder of folders)
    if (!nestedSkills.has(folder)) nestedSkills.set(folder, skillsBelow(folder, runtime.setup))
  const found = folders.flatMap((folder) => nestedSkills.get(folder) ?? []).filter(({ paths }) => !paths)
  for (const skill of skillsOf(agent)) {
    if (skill.paths && (await matchesPaths(skill.paths, workspace.root, path))) found.push(skill)
  }
  return found
}
