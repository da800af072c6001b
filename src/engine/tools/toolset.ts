// Which tools an agent has, and which of them it is told about.
import { positiveInteger } from '../../base/env.ts'
import type { McpHub } from '../../extensions/mcp/types.ts'
import { isSmall } from '../../models/small.ts'
import { isVisible } from '../../permissions/visibility.ts'
import { canonicalToolName } from '../../setup/rules/tool-names.ts'
import { BUILTIN_TOOLS } from '../../tools/builtin.ts'
import type { Tool } from '../../tools/types.ts'
import { type Agent, lineage, modelOf } from '../agent/agent.ts'
import { deniesServer, modeOf, policyOf } from '../gate/policy.ts'
import { skillsOf } from '../skills/available.ts'
import { agentTool } from './agent.ts'
import { sendMessageTool } from './send-message.ts'
import { skillTool } from './skill.ts'
import { structuredOutputTool } from './structured-output.ts'

const DEFAULT_MAX_DEPTH = 3
const BARE_TOOLS = ['Bash', 'Read', 'Edit']
/** These are a talk with the user, which only the main agent can have. */
const CONVERSATIONAL = ['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode']
const TINY_WINDOW_TOKENS = 20_000
const ESSENTIALS = ['Bash', 'Read', 'Edit', 'Write', 'Glob', 'Grep', 'Skill', 'ExitPlanMode', 'StructuredOutput']

export async function offerTools(agent: Agent): Promise<Tool[]> {
  const hubs = hubsOf(agent)
  await Promise.all(hubs.map((hub) => hub.ready()))
  const policy = policyOf(agent)
  const isShown = (name: string): boolean => isVisible(name, policy) && (name !== 'SendMessage' || isShown('Agent'))
  const isDenied = (server: string): boolean => deniesServer(agent, server)
  agent.offers = hubs.map((hub) =>
    hub.offer({ contextWindow: modelOf(agent).contextWindow, isVisible: isShown, isDenied }),
  )
  const own = ownTools(agent).filter(({ name }) => isShown(name) && isOfUse(agent, name))
  const all = [...own, ...agent.offers.flatMap(({ listed }) => listed)]
  return all.filter((tool, index) => all.findIndex(({ name }) => name === tool.name) === index)
}

/** A tool that was not offered can still be called by name. The permission step decides whether it runs. `Task` is Agent's old name. */
export async function findTool(agent: Agent, name: string, signal: AbortSignal): Promise<Tool | undefined> {
  const isNamed = (tool: Tool): boolean => tool.name === (name === 'Task' ? 'Agent' : name)
  const listed = ownTools(agent).find(isNamed) ?? agent.offers.flatMap((offer) => offer.listed).find(isNamed)
  if (!name.startsWith('mcp__') || listed?.forward) return listed
  for (const hub of hubsOf(agent)) {
    const found = await hub.find(name, signal)
    if (found) return found
  }
  return undefined
}

export function ownTools(agent: Agent): Tool[] {
  const { runtime, parent, outputSchema } = agent
  const { options, setup, languageServers } = runtime
  const maxDepth = positiveInteger(setup.env, 'CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH') ?? DEFAULT_MAX_DEPTH
  const chosen = options.tools?.map(canonicalToolName) ?? (options.bare ? bareTools(agent) : undefined)
  const tools = [
    ...BUILTIN_TOOLS.filter(({ name }) => !(parent && CONVERSATIONAL.includes(name))),
    ...(lineage(agent).length <= maxDepth ? [agentTool(agent), sendMessageTool(agent)] : []),
    ...(options.disableSkills ? [] : [skillTool(agent)]),
    ...(languageServers ? [languageServers.tool] : []),
  ].filter(({ name }) => !chosen || chosen.includes(name) || chosen.includes('default'))
  return outputSchema ? [...tools, structuredOutputTool(agent, outputSchema)] : tools
}

function bareTools({ runtime: { setup } }: Agent): string[] {
  return [...BARE_TOOLS, ...(setup.skills.length > 0 ? ['Skill'] : []), ...(setup.agents.length > 0 ? ['Agent'] : [])]
}

/** A tool that could only fail, or that a small window cannot afford, is not offered unless it was asked for. */
function isOfUse(agent: Agent, name: string): boolean {
  const { options, host, models } = agent.runtime
  const model = modelOf(agent)
  if (options.tools?.includes(name) || agent.definition?.tools?.some(({ tool }) => tool === name)) return true
  if (model.contextWindow < TINY_WINDOW_TOKENS && !ESSENTIALS.includes(name)) return false
  if (isSmall(model) && distracts(agent, name)) return false
  if (CONVERSATIONAL.includes(name))
    return host.approve !== undefined || (name === 'ExitPlanMode' && modeOf(agent) === 'plan')
  if (name === 'Skill') return skillsOf(agent).some(({ modelInvocable }) => modelInvocable)
  return name !== 'WebSearch' || models.canSearch(model)
}

/** A small model reaches for these whatever its task, so it gets them only for the set-up's own skills and agents. */
function distracts({ runtime: { setup }, nestedSkills }: Agent, name: string): boolean {
  if (name === 'Skill') return [setup.skills, ...nestedSkills.values()].every((skills) => skills.length === 0)
  if (name === 'Agent' || name === 'SendMessage') return setup.agents.length === 0
  return ['NotebookEdit', 'TaskStop', 'TodoWrite'].includes(name)
}

function hubsOf(agent: Agent): McpHub[] {
  return [...lineage(agent).map(({ servers }) => servers), agent.runtime.servers].filter((hub) => hub !== undefined)
}
