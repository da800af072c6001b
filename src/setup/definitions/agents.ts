// Agents, from Markdown files and from `--agents`.
import { isObject } from '../../base/schema.ts'
import { EFFORTS } from '../../models/types.ts'
import { readHooks } from '../hooks/hooks.ts'
import { checkedMembers } from '../reading/checks.ts'
import { Fields, readMarkdown } from '../reading/fields.ts'
import { itemParts, originOf } from '../reading/json-part.ts'
import { Finder, type MarkdownFile } from '../reading/markdown-files.ts'
import { admits, type Reader, report } from '../reading/reader.ts'
import { expandKnown, sourceVariables } from '../reading/variables.ts'
import { parseToolPatterns } from '../rules/grammar.ts'
import { serverRuleName } from '../rules/tool-names.ts'
import { readMcpServers } from '../servers/mcp.ts'
import { grantsAccess, readMode } from '../settings/modes.ts'
import type { AgentDefinition, JsonPart, PermissionMode, ToolPattern } from '../types.ts'

type Powers = Pick<AgentDefinition, 'hooks' | 'mcpServers' | 'permissionMode'>

/** A name also becomes the name of a folder, for the agent's memory. */
const USABLE_NAME = /^[^-.:/\\][^:/\\]*$/

export function readAgents(paths: readonly string[], reader: Reader): AgentDefinition[] {
  return new Finder(reader).markdown(paths).flatMap((found) => agentInFile(found, reader) ?? [])
}

export function readAgentsJson(part: JsonPart, reader: Reader): AgentDefinition[] {
  return checkedMembers(part, 'The list of agents', reader).flatMap(([name, definition]) => {
    const fields = new Fields(definition, reader)
    const [description, prompt] = [fields.text('description'), fields.text('prompt')]
    if (description && prompt && USABLE_NAME.test(name)) return agentFrom(fields, { name, description, prompt }, reader)
    report(reader, definition, 'fatal', `The agent "${name}" needs a plain name, a "description" and a "prompt".`)
    return []
  })
}

function agentInFile({ file, text, segments }: MarkdownFile, reader: Reader): AgentDefinition | undefined {
  const { plugin } = reader
  const { fields, body } = readMarkdown(text, file, reader)
  const stem = segments.at(-1) ?? ''
  // README.md and its like are notes for people.
  if (fields.isEmpty && !plugin && stem === stem.toUpperCase()) return undefined
  const name = fields.text('name') ?? (plugin && stem)
  const description = fields.text('description') ?? (plugin && `An agent of the plugin ${plugin.name}.`)
  const skip = (cause: string, fix: string): undefined =>
    report(reader, fields.whole, 'error', `This agent is skipped. ${cause}`, fix)
  if (!name) return skip('It has no "name".', `Add "name: ${stem}" to its frontmatter.`)
  if (!description) return skip('It has no "description".', 'Say in its frontmatter when to use it.')
  if (!USABLE_NAME.test(name)) return skip(`"${name}" cannot be a name.`, 'Use letters, digits and hyphens.')
  if (!plugin) return agentFrom(fields, { name, description, prompt: body }, reader)
  const prompt = expandKnown(body, sourceVariables(reader, 'model'))
  return agentFrom(
    fields,
    { name: [plugin.name, ...segments.slice(0, -1), name].join(':'), description, prompt },
    reader,
  )
}

function agentFrom(
  fields: Fields,
  basics: Pick<AgentDefinition, 'name' | 'description' | 'prompt'>,
  reader: Reader,
): AgentDefinition {
  const tools = fields.patterns('tools')
  const misnamed = tools ? undefined : fields.part('allowed-tools')
  const message = '"allowed-tools" means nothing for an agent, so this one has every tool.'
  if (misnamed) report(reader, misnamed, 'warning', message, 'Write "tools".')
  return {
    ...basics,
    tools: tools?.some(({ text }) => text === '*') ? undefined : tools && [...tools, ...namedServers(fields, reader)],
    disallowedTools: fields.patterns('disallowedTools') ?? [],
    model: fields.text('model'),
    effort: fields.oneOf('effort', EFFORTS),
    maxTurns: fields.count('maxTurns'),
    skills: fields.list('skills', /[\s,]+/) ?? [],
    memory: fields.oneOf('memory', ['user', 'project', 'local']),
    background: fields.flag('background'),
    isolation: fields.oneOf('isolation', ['worktree']),
    color: fields.text('color'),
    initialPrompt: fields.text('initialPrompt'),
    omitInstructions: fields.flag('omitClaudeMd'),
    ...(reader.plugin ? noPowers(fields, reader) : powersOf(fields, basics.name, reader)),
    origin: originOf(fields.whole, reader),
  }
}

/** A server that is named in `mcpServers` is one of the conversation's. Its tools join those that `tools` lists. */
function namedServers(fields: Fields, { plugin }: Reader): ToolPattern[] {
  const names = plugin ? [] : [fields.part('mcpServers')?.value].flat().filter((entry) => typeof entry === 'string')
  return parseToolPatterns(names.map(serverRuleName))
}

function powersOf(fields: Fields, name: string, reader: Reader): Powers {
  const [hooks, servers, modePart] = ['hooks', 'mcpServers', 'permissionMode'].map((key) => fields.part(key))
  const inline = servers ? itemParts(servers).filter(({ value }) => isObject(value)) : []
  return {
    hooks: hooks ? readHooks(hooks, reader, `the agent ${name}`) : [],
    mcpServers: inline.flatMap((part) => readMcpServers(part, reader)),
    permissionMode: modePart && modeOf(modePart, name, reader),
  }
}

function modeOf(part: JsonPart, name: string, reader: Reader): PermissionMode | undefined {
  const mode = readMode(part, reader)
  if (!grantsAccess(mode)) return mode
  const message = `${name} gets ${mode} mode only as the main agent: a subagent never has more rights than its parent.`
  report(reader, part, 'note', message, 'Start the conversation in that mode, or add allow rules.')
  return admits(reader, { summary: `agent ${name} runs in ${mode} mode`, part }) ? mode : undefined
}

function noPowers(fields: Fields, reader: Reader): Powers {
  for (const key of ['hooks', 'mcpServers', 'permissionMode']) {
    const part = fields.part(key)
    const message = `"${key}" is ignored in a plugin's agent.`
    if (part) report(reader, part, key === 'hooks' ? 'warning' : 'note', message, 'Copy the agent to .claude/agents.')
  }
  return { hooks: [], mcpServers: [] }
}
