import { availableSkills } from '../../extensions/skills/builtin.ts'
import { findSkill } from '../../extensions/skills/listing.ts'
import { rulesFrom } from '../../setup/rules/grammar.ts'
import type { Rule, Skill } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'

export function skillsOf({ runtime, nestedSkills }: Agent): Skill[] {
  const all = [...availableSkills(runtime.setup), ...[...nestedSkills.values()].flat()]
  const chosen = runtime.options.skills?.map((name) => findSkill(all, name))
  return chosen ? all.map((skill) => (chosen.includes(skill) ? skill : { ...skill, modelInvocable: false })) : all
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
