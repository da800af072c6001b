// Which agents there are, and finding one by name.
import { isOn } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import type { AgentDefinition, Setup } from '../../setup/types.ts'
import { BASH, EXPLORE, GENERAL, PLAN } from './builtin.ts'

/** The built-in agents and the user's own. One of the user's replaces a built-in of the same name. */
export function availableAgents({ agents, env }: Setup): AgentDefinition[] {
  const builtins = isOn(env, 'CLAUDE_CODE_DISABLE_EXPLORE_PLAN_AGENTS')
    ? [GENERAL, BASH]
    : [GENERAL, EXPLORE, PLAN, BASH]
  return [...builtins.filter(({ name }) => !agents.some((agent) => agent.name === name)), ...agents]
}

/** Letter case does not matter, and a plugin's agent answers without its prefix too. */
export function agentNamed(setup: Setup, name: string | undefined): AgentDefinition {
  const definitions = availableAgents(setup)
  const wanted = name?.toLowerCase()
  const found =
    definitions.find((each) => each.name === name) ??
    definitions.find((each) => each.name.toLowerCase() === wanted || each.name.endsWith(`:${name}`))
  // Claude Code's catch-all type.
  if (!found && wanted === 'claude') return agentNamed(setup, GENERAL.name)
  if (found) return found
  throw new UserError(
    `There is no agent type "${name}". Choose from: ${definitions.map((each) => each.name).join(', ')}.`,
  )
}
