// Which skills an agent has, and what using one leaves in force.
import { dirname, relative } from 'node:path'
import { ancestors, isInside } from '../../base/paths.ts'
import { availableSkills } from '../../extensions/skills/builtin.ts'
import { findSkill } from '../../extensions/skills/listing.ts'
import { skillsBelow } from '../../setup/definitions/nested-skills.ts'
import { rulesFrom } from '../../setup/rules/grammar.ts'
import type { Problem, Rule, Skill } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import { reportProblems } from '../session/runtime.ts'

export function skillsOf({ runtime, nestedSkills }: Agent): Skill[] {
  const all = [...availableSkills(runtime.setup), ...[...nestedSkills.values()].flat()]
  const chosen = runtime.options.skills?.map((name) => findSkill(all, name))
  return chosen ? all.map((skill) => (chosen.includes(skill) ? skill : { ...skill, modelInvocable: false })) : all
}

/** The skills of the folders between the agent's root and this file. From now on `skillsOf` has them too. */
export function loadSkillsAbove(agent: Agent, path: string): Skill[] {
  const { nestedSkills, workspace } = agent
  if (!isInside(workspace.root, dirname(path))) return []
  const folders = ancestors(dirname(path), workspace.root).slice(0, -1)
  for (const folder of folders) if (!nestedSkills.has(folder)) nestedSkills.set(folder, readNested(agent, folder))
  return folders.flatMap((folder) => nestedSkills.get(folder) ?? [])
}

/** One whose name is taken goes by `folder:name`. */
function readNested(agent: Agent, folder: string): Skill[] {
  const { runtime, workspace } = agent
  const problems: Problem[] = []
  const skills = skillsBelow(folder, runtime.setup, problems)
  reportProblems(runtime, problems)
  return skills.map((skill) => {
    const isTaken = skillsOf(agent).some(({ name }) => name === skill.name)
    return isTaken ? { ...skill, name: `${relative(workspace.root, folder)}:${skill.name}` } : skill
  })
}

/** What a skill grants and forbids while it is in use. */
export function skillRules({ allowedTools, disallowedTools, origin }: Skill, root: string): Rule[] {
  return [...rulesFrom(allowedTools, 'allow', origin, root), ...rulesFrom(disallowedTools, 'deny', origin, root)]
}

/** The part of a skill that lasts to the end of the conversation. */
export function keepSkill({ conversation }: Agent, skill: Skill): void {
  conversation.skillHooks.set(skill.name, skill.hooks)
  if (skill.origin.scope !== 'builtin') conversation.skillDirs.add(skill.origin.plugin?.root ?? skill.directory)
}
