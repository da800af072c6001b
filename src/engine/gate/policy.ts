// Gathers what binds one agent now. A subagent is bound by all that binds its parent.

import { toolsNamed } from '../../extensions/agents/builtin.ts'
import { namePrefix } from '../../extensions/mcp/names.ts'
import { bareRule } from '../../permissions/patterns.ts'
import type { Policy } from '../../permissions/types.ts'
import { rulesFrom } from '../../setup/rules/grammar.ts'
import { serverRuleName } from '../../setup/rules/tool-names.ts'
import type { PermissionMode, Rule, ToolPattern } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'

/** These only find other tools or hand over an answer, so an agent has them whatever its `tools` say. */
const ALWAYS_ALLOWED = toolsNamed('StructuredOutput', 'ToolSearch')
const MEMORY_TOOLS = toolsNamed('Read', 'Write', 'Edit')

export function policyOf(agent: Agent): Policy {
  const { runtime, workspace, conversation, instructions, memory } = agent
  const { setup, grants } = runtime
  return {
    mode: modeOf(agent),
    rules: [...setup.rules, ...grants.rules, ...ownRules(agent)],
    limits: limitsOf(agent),
    root: workspace.root,
    cwd: workspace.cwd,
    extraDirs: [...setup.extraDirs, ...grants.directories],
    ownDirs: {
      readable: [conversation.outputPath, ...conversation.skillDirs, ...instructions.memoryFolders],
      writable: memory ? [memory.directory] : [],
    },
    places: setup.places,
    settings: setup.settings,
    env: runtime.childEnv,
    sandboxed: runtime.sandbox !== undefined,
    trusted: setup.trust.state === 'trusted',
  }
}

/** A rule that denies every tool of an MCP server keeps its resources out too. */
export function deniesServer(agent: Agent, server: string): boolean {
  return bareRule(policyOf(agent).rules, 'deny', namePrefix(server)) !== undefined
}

export function workingDirs({ workspace, runtime }: Agent): string[] {
  return [workspace.root, ...runtime.setup.extraDirs, ...runtime.grants.directories]
}

/** A definition may narrow its parent's mode, but never widen it. */
export function modeOf({ parent, definition, runtime }: Agent): PermissionMode {
  if (!parent) return runtime.grants.mode
  const inherited = modeOf(parent)
  const wanted = definition?.permissionMode
  return wanted === 'plan' || (wanted === 'dontAsk' && inherited === 'default') ? wanted : inherited
}

function ownRules({ parent, definition, turn, workspace }: Agent): Rule[] {
  const disallowed = definition ? rulesFrom(definition.disallowedTools, 'deny', definition.origin, workspace.root) : []
  return [...(parent ? ownRules(parent) : []), ...disallowed, ...turn.rules]
}

function limitsOf({ parent, definition, memory }: Agent): ToolPattern[][] {
  const inherited = parent && !(definition && coordinates(parent, definition.name)) ? limitsOf(parent) : []
  if (!definition?.tools) return inherited
  const ownServers = toolsNamed(...definition.mcpServers.map(({ name }) => serverRuleName(name)))
  return [...inherited, [...definition.tools, ...ALWAYS_ALLOWED, ...ownServers, ...(memory ? MEMORY_TOOLS : [])]]
}

/** A main agent whose `tools` say `Agent(worker)` has been given the worker's tools, to use through it. */
function coordinates({ parent, definition }: Agent, type: string): boolean {
  const named = definition?.tools?.flatMap(
    ({ tool, specifier }) => (tool === 'Agent' && specifier?.split(/\s*,\s*/)) || [],
  )
  return !parent && named?.includes(type) === true
}
