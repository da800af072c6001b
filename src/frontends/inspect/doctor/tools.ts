// Whether a name in a rule, a matcher or a list of tools stands for anything.
import { didYouMean } from '../../../setup/problems.ts'
import { isKnownTool, safeName, TOOL_NAMES } from '../../../setup/rules/tool-names.ts'
import type { Setup } from '../../../setup/types.ts'

const UNSUPPORTED_TOOLS: [names: RegExp, feature: string][] = [
  [/^Cron|^ScheduleWakeup$/, 'cron tools'],
  [/^Team(Create|Delete)$/, 'agent teams'],
  [/^Workflow$/, 'workflows'],
  [/^RemoteTrigger$/, 'cloud features'],
]

/** The fix for a name that no tool has. */
export function unknownTool(name: string, setup: Setup): string | undefined {
  if (isKnownTool(name)) return misspeltServer(name, setup)
  return didYouMean(name, TOOL_NAMES) ?? 'An MCP tool is named mcp__server__tool; the others are in docs/tools.md.'
}

/** A server that is not set up here may be one that a colleague has, so only a near miss counts. */
export function misspeltServer(name: string, { mcpServers, agents }: Setup): string | undefined {
  const server = /^mcp__([\w-]+?)(?:__|$)/.exec(name)?.[1]
  const known = [...mcpServers, ...agents.flatMap((agent) => agent.mcpServers)].map((each) => safeName(each.name))
  return server && !known.includes(server) ? didYouMean(server, known) : undefined
}

export function unsupportedFeature(tool: string): string | undefined {
  return UNSUPPORTED_TOOLS.find(([names]) => names.test(tool))?.[1]
}
