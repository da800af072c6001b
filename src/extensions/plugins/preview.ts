// What a plugin adds, what it would run, and what it costs in context. The loader's own reader supplies the facts.
import { count, estimateTokens } from '../../base/text.ts'
import { readSource } from '../../setup/definitions/source.ts'
import { describeHandler } from '../../setup/hooks/handlers.ts'
import type { Layout } from '../../setup/plugins/layout.ts'
import { dataFolder, pluginFiles, splitId } from '../../setup/plugins/state.ts'
import { formatProblem } from '../../setup/problems.ts'
import { entriesOf } from '../../setup/reading/files.ts'
import type { Hook, Problem, Setup, Skill } from '../../setup/types.ts'
import { inlineCommands } from '../skills/render.ts'

export interface Component {
  name: string
  /** Its line in the listing that every request carries. */
  alwaysTokens: number
  onUseTokens: number
}

export interface Preview {
  id: string
  version?: string
  description?: string
  skills: Component[]
  agents: Component[]
  outputStyles: string[]
  /** One line for each thing that runs, connects or is allowed without a question. */
  runs: string[]
  options: string[]
  /** MCP tools and hooks' output come on top. They are known only once they run. */
  alwaysTokens: number
  problems: Problem[]
}

export type Surroundings = Pick<Setup, 'places' | 'env'>

export function previewPlugin(
  { id, root, layout }: { id: string; root: string; layout: Layout },
  { places, env }: Surroundings,
): Preview {
  const { about, parts } = layout
  const problems: Problem[] = []
  const options = Object.entries(about.userConfig ?? {})
  const plugin = {
    id,
    root,
    name: about.name ?? splitId(id).name,
    dataDir: dataFolder(pluginFiles(places, env), id),
    options: Object.fromEntries(options.map(([key, { sensitive = false }]) => [key, { value: `<${key}>`, sensitive }])),
  }
  const read = readSource({ ...parts, scope: 'plugin', plugin }, { places, env, problems })
  const skills = read.skills.map((skill) => component(skill, skill.body, skill.modelInvocable))
  const agents = read.agents.map((agent) => component(agent, agent.prompt, true))
  const runs = [
    ...[read, ...read.skills, ...read.agents].flatMap(({ hooks }) => hooks).map(hookLine),
    ...[read, ...read.agents]
      .flatMap(({ mcpServers }) => mcpServers)
      .map(({ name, display }) => `MCP server ${name}: ${display}`),
    ...read.lspServers.map(({ name, command, args }) => `language server ${name}: ${[command, ...args].join(' ')}`),
    ...read.skills.flatMap(skillLines),
    ...(parts.bin ? entriesOf(parts.bin, problems) : []).map(({ name }) => `program on the PATH: ${name}`),
    ...parts.settings.map(({ value }) => `default settings: ${JSON.stringify(value)}`),
  ]
  const forcedStyles = read.outputStyles.filter(({ forced }) => forced).map(({ prompt }) => estimateTokens(prompt))
  return {
    id,
    version: about.version,
    description: about.description,
    skills,
    agents,
    outputStyles: read.outputStyles.map(({ name }) => name),
    runs: runs.map((line) => line.replaceAll(root, '${CLAUDE_PLUGIN_ROOT}')),
    options: options.map(([key, { required }]) => (required ? `${key} (required)` : key)),
    alwaysTokens: sum([...[...skills, ...agents].map(({ alwaysTokens }) => alwaysTokens), ...forcedStyles]),
    problems,
  }
}

/** The text is the plugin's own, so pass it through `printable`. */
export function previewText(preview: Preview): string {
  const { id, version, description, skills, agents, outputStyles, runs, options, alwaysTokens, problems } = preview
  const row = (label: string, values: string[]): string[] =>
    values.map((value, index) => `  ${(index === 0 ? label : '').padEnd(9)}${value.replace(/\s*\n\s*/g, ' ⏎ ')}`)
  const cost = ({ name, onUseTokens }: Component): string => `${name} (${count(onUseTokens, 'token')} when used)`
  return [
    [id, version].filter(Boolean).join(' '),
    ...row('About', description ? [description] : []),
    ...row('Skills', skills.map(cost)),
    ...row('Agents', agents.map(cost)),
    ...row('Styles', outputStyles),
    ...row('Runs', runs.length > 0 ? runs : ['nothing by itself']),
    ...row('Options', options),
    ...row('Context', [
      `about ${count(alwaysTokens, 'token')} in every request, besides any MCP tools and hook output`,
    ]),
    ...row('Problems', problems.filter(({ severity }) => severity !== 'note').map(formatProblem)),
  ].join('\n')
}

function component(
  { name, description }: { name: string; description: string },
  body: string,
  isListed: boolean,
): Component {
  const alwaysTokens = isListed ? estimateTokens(`- ${name}: ${description}`) : 0
  return { name, alwaysTokens, onUseTokens: estimateTokens(body) }
}

function hookLine({ event, matcher, handler }: Hook): string {
  return `hook ${event}${matcher ? ` (${matcher})` : ''}: ${describeHandler(handler)}`
}

function skillLines({ name, body, allowedTools }: Skill): string[] {
  const commands = inlineCommands(body).map((command) => `/${name} runs: ${command}`)
  const granted = allowedTools.map(({ text }) => text).join(', ')
  return granted ? [...commands, `/${name} may use without asking: ${granted}`] : commands
}

function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0)
}
