import { availableSkills } from '../extensions/skills/builtin.ts'
import { rulesFrom } from '../setup/rules.ts'
import type { Rule, Skill } from '../setup/types.ts'
import type { Agent } from './agent.ts'

export function skillsOf({ runtime, nestedSkills }: Agent): Skill[] {
  return [...availableSkills(runtime.setup), ...[...nestedSkills.values()].flat()]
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
