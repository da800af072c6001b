// Skills that stop before they start, because the rules do not let their inline commands run.
import { requiredCommands } from '../../../extensions/skills/render.ts'
import { decide } from '../../../permissions/decide.ts'
import type { Policy } from '../../../permissions/types.ts'
import { rulesFrom } from '../../../setup/rules/grammar.ts'
import type { Setup, Skill } from '../../../setup/types.ts'
import { type Finding, placeOf, warning } from './finding.ts'
import { policyOf } from './policy.ts'

const ARGUMENT = /\$(ARGUMENTS(\[\d+\])?|arguments|\d+)/g

export async function checkInlineCommands(setup: Setup): Promise<Finding[]> {
  const { disableSkillShellExecution, sandbox, permissions } = setup.settings
  if (disableSkillShellExecution || sandbox?.enabled) return []
  const policy = { ...policyOf(setup), mode: permissions?.defaultMode ?? 'default', trusted: true }
  const findings = setup.skills.flatMap((skill) =>
    requiredCommands(skill.body).map((written) => refusalOf(written, skill, policy)),
  )
  return (await Promise.all(findings)).flatMap((finding) => finding ?? [])
}

async function refusalOf(written: string, skill: Skill, policy: Policy): Promise<Finding | undefined> {
  const { name, allowedTools, origin } = skill
  const command = written.replace(ARGUMENT, '1')
  // What the other tokens stand for is known only in a run.
  if (command.includes('$')) return undefined
  const rules = [...policy.rules, ...rulesFrom(allowedTools, 'allow', origin, policy.root)]
  const call = { tool: 'Bash', input: { command }, access: { kind: 'shell', command } } as const
  const { behavior, suggestions } = await decide(call, { ...policy, rules })
  if (behavior === 'allow') return undefined
  const message = `The skill ${name} will not load: the rules do not allow \`${written}\`, and nobody is asked about it.`
  const wanted = suggestions.map(({ text }) => text).join(', ')
  return warning(placeOf(written, origin), message, wanted ? `Add ${wanted} to its "allowed-tools".` : undefined)
}
