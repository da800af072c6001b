import { join } from 'node:path'
import { readClaudeState } from '../claude-state.ts'
import { skillsUnderPolicy } from '../policy.ts'
import type { Grant } from '../reading/reader.ts'
import { isTrustedOutright, judgeTrust } from '../trust/trust.ts'
import type { Problem, Setup, Skill } from '../types.ts'
import { readSkills } from './skills.ts'

/**
 * The skills of one folder below the launch folder. These were not shown when the user gave trust, so one that
 * runs code or grants access is left out whole, and named in `problems`, until it is trusted too.
 */
export function skillsBelow(folder: string, setup: Setup, problems: Problem[] = setup.problems): Skill[] {
  const { options, places, env } = setup
  if (options.bare || options.disableSkills || options.settingSources?.includes('project') === false) return []
  const grants: Grant[] = []
  const admit = (grant: Grant): boolean => grants.push(grant) > 0
  const source = { skills: [join(folder, '.claude', 'skills')], commands: [] }
  const skills = skillsUnderPolicy(readSkills(source, { scope: 'project', places, env, problems, admit }), setup)
  if (grants.length === 0 || isTrustedOutright(options, readClaudeState(places, []))) return skills
  const { items } = judgeTrust(grants, places, problems, folder)
  return skills.filter(({ name, origin: { file } }) => {
    if (!items.some((item) => item.isNew && item.file === file)) return true
    const message = `The skill ${name} is not loaded: it runs code or grants access, and has not been trusted.`
    problems.push({ severity: 'warning', file, message, fix: `Run \`reins trust\` in ${folder}.` })
    return false
  })
}
