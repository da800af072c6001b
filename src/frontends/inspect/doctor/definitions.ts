// Skills and agents that cannot be chosen, or that name things which do not exist.

import { availableAgents } from '../../../extensions/agents/available.ts'
import { findSkill } from '../../../extensions/skills/listing.ts'
import { firstParagraph, hasOwnFolder } from '../../../setup/definitions/skills.ts'
import { didYouMean } from '../../../setup/problems.ts'
import { readText } from '../../../setup/reading/files.ts'
import type { AgentDefinition, Setup, Skill, ToolPattern } from '../../../setup/types.ts'
import { error, type Finding, type Place, placeInField, placeOf, warning } from './finding.ts'
import { unknownTool, unsupportedFeature } from './tools.ts'

const PLACEHOLDER = /^(todo\b.*|tbd|description|(a|my|the) skill|\W*)$/i
const CLAIMS_READ_ONLY =
  /\b(this skill is read-only|read-only (skill|review|mode)|(never|do not|don't|cannot) (edit|modify|change) (any )?(files?|code|anything))\b/i

export function checkDefinitions(setup: Setup): Finding[] {
  return [
    ...setup.skills.flatMap((skill) => checkSkill(skill, setup)),
    ...setup.agents.flatMap((agent) => checkAgent(agent, setup)),
  ]
}

function checkSkill(skill: Skill, setup: Setup): Finding[] {
  const { name, origin } = skill
  const owner = `The skill ${name}`
  return [
    ...checkTools(skill.allowedTools, 'allowed-tools', owner, origin, setup),
    ...checkTools(skill.disallowedTools, 'disallowed-tools', owner, origin, setup),
    ...[unreachable(skill, setup), forkFault(skill, setup), seemsRestricted(skill)].flatMap((finding) => finding ?? []),
  ]
}

function unreachable(skill: Skill, { settings }: Setup): Finding | undefined {
  const { name, description, body, origin, modelInvocable, userInvocable } = skill
  if (!modelInvocable && !userInvocable)
    return warning(
      origin,
      `Neither the user nor the model may use the skill ${name}.`,
      'Remove one of the two switches.',
    )
  // A command is typed by name, and needs no description.
  if (!modelInvocable || !hasOwnFolder(skill) || settings.skillOverrides?.[name]) return undefined
  const isMissing =
    description === firstParagraph(body) && !/^description:[ \t]*\S/m.test(readText(origin.file, []) ?? '')
  if (!isMissing && !PLACEHOLDER.test(description) && description !== name) return undefined
  const message = `The skill ${name} has no usable description, so the model cannot tell when to use it.`
  return warning(placeOf('description:', origin), message, 'Say in "description" what it does and when to use it.')
}

function forkFault({ name, forkAgent, origin }: Skill, setup: Setup): Finding | undefined {
  if (!forkAgent) return undefined
  const place = placeOf('agent:', origin)
  if (forkAgent === 'Bash' && !setup.agents.some((agent) => agent.name === 'Bash')) {
    const finding = warning(
      place,
      'Reins has a built-in Bash agent, but Claude Code does not.',
      'Write "general-purpose".',
    )
    return { ...finding, repair: (text) => text.replace(/^(agent:\s*["']?)Bash\b/m, '$1general-purpose') }
  }
  const agents = availableAgents(setup).map((agent) => agent.name)
  if (agents.some((agent) => agent === forkAgent || agent === `${origin.plugin?.name}:${forkAgent}`)) return undefined
  return error(place, `The skill ${name} cannot run: there is no agent "${forkAgent}".`, didYouMean(forkAgent, agents))
}

function seemsRestricted({
  name,
  allowedTools,
  disallowedTools,
  forkAgent,
  description,
  body,
  origin,
}: Skill): Finding | undefined {
  const grantsNoEdit = allowedTools.length > 0 && !allowedTools.some(({ tool }) => tool === 'Edit' || tool === 'Write')
  if (!grantsNoEdit || disallowedTools.length > 0 || forkAgent || !CLAIMS_READ_ONLY.test(`${description}\n${body}`))
    return undefined
  const message = `The skill ${name} can still edit files: "allowed-tools" approves tools and restricts none.`
  return warning(placeOf('allowed-tools', origin), message, 'Add "disallowed-tools: Edit, Write".')
}

function checkAgent({ name, tools = [], disallowedTools, skills, origin }: AgentDefinition, setup: Setup): Finding[] {
  const owner = `The agent ${name}`
  const missingSkills = skills.flatMap((wanted) => {
    const skill = findSkill(setup.skills, wanted) ?? findSkill(setup.skills, `${origin.plugin?.name}:${wanted}`)
    if (skill?.modelInvocable) return []
    const place = placeInField('skills', wanted, origin)
    if (skill)
      return warning(place, `${owner} starts without the skill "${wanted}", which has "disable-model-invocation".`)
    const fix = didYouMean(
      wanted,
      setup.skills.map((each) => each.name),
    )
    return error(place, `${owner} starts without the skill "${wanted}", which does not exist.`, fix)
  })
  return [
    ...checkTools(tools, 'tools', owner, origin, setup),
    ...checkTools(disallowedTools, 'disallowedTools', owner, origin, setup),
    ...missingSkills,
  ]
}

function checkTools(
  patterns: readonly ToolPattern[],
  key: string,
  owner: string,
  origin: Place,
  setup: Setup,
): Finding[] {
  return patterns.flatMap(({ tool }) => {
    const feature = key.startsWith('dis') ? undefined : unsupportedFeature(tool)
    const fix = unknownTool(tool, setup)
    if (!feature && !fix) return []
    const place = placeInField(key, tool, origin)
    if (feature) return warning(place, `${owner} does not get ${tool}: Reins does not support ${feature}.`)
    return warning(place, `${owner} names the unknown tool "${tool}" in "${key}", which has no effect.`, fix)
  })
}
