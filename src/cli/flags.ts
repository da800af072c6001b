// The flags of `reins` itself. Names and meanings are Claude Code's, so that scripts and SDKs carry over.
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { messageOf } from '../base/errors.ts'
import { VERSION } from '../base/version.ts'
import { EFFORTS, type Effort } from '../models/types.ts'
import { PERMISSION_MODES } from '../setup/types.ts'
import { subcommand } from './subcommand.ts'
import { SUBCOMMANDS } from './subcommands.ts'

export interface Flags {
  print?: boolean
  outputFormat: 'text' | 'json' | 'stream-json'
  inputFormat: 'text' | 'stream-json'
  includePartialMessages?: boolean
  includeHookEvents?: boolean
  replayUserMessages?: boolean
  forwardSubagentText?: boolean
  jsonSchema?: string
  maxTurns?: number
  maxBudgetUsd?: number
  model?: string
  fallbackModel?: string[]
  effort?: Effort | 'ultracode'
  autocompact?: number
  taskBudget?: string
  thinking?: 'adaptive' | 'enabled' | 'disabled'
  maxThinkingTokens?: number
  betas?: string[]
  permissionMode?: string
  dangerouslySkipPermissions?: boolean
  allowDangerouslySkipPermissions?: boolean
  allowedTools?: string[]
  disallowedTools?: string[]
  tools?: string[]
  permissionPromptTool?: string
  permissionPrompts?: 'host' | 'none'
  addDir?: string[]
  trust?: boolean
  systemPrompt?: string
  systemPromptFile?: string
  appendSystemPrompt?: string
  appendSystemPromptFile?: string
  appendSubagentSystemPrompt?: string
  appendSubagentSystemPromptFile?: string
  systemPromptSnapshot?: 'on' | 'off'
  settings?: string
  managedSettings?: string
  settingSources?: string[]
  mcpConfig?: string[]
  strictMcpConfig?: boolean
  agent?: string
  agents?: string
  pluginDir?: string[]
  bare?: boolean
  safeMode?: boolean
  disableSlashCommands?: boolean
  continue?: boolean
  resume?: string | true
  resumeSessionAt?: string
  forkSession?: boolean
  sessionId?: string
  name?: string
  sessionPersistence: boolean
  worktree?: string | true
  init?: boolean
  initOnly?: boolean
  maintenance?: boolean
  debug?: boolean
  debugFile?: string
}

/** Hosts pass these, and they change nothing here. */
const WITHOUT_EFFECT = [
  '--verbose',
  '--thinking-display <mode>',
  '--exclude-dynamic-system-prompt-sections',
  '--await-initialize',
  '--initialize-fields <names>',
  '--managed-settings-in-initialize',
  '--ide',
  '--no-chrome',
]

/** A run that went on without these would not be the one that was asked for. */
const REFUSED: Record<string, string> = {
  '--restricted': 'Narrow a run with --tools, --setting-sources and --permission-mode dontAsk.',
  '--remote-control [name]': 'It has no cloud features.',
  '--teleport [session]': 'It has no cloud features.',
  '--chrome': 'For a browser, add an MCP server such as @playwright/mcp.',
  '--session-mirror': "Transcripts are kept in Reins's folder alone.",
  '--plugin-dir-no-mcp <folder>': 'Use --plugin-dir with --strict-mcp-config.',
  '--resume-drops-turn <uuid>': 'Use --resume-session-at alone.',
}

const LARGEST_WINDOW = 1_000_000
const SMALLEST_WINDOW = 100_000

export function agentCommand(): Command {
  const choice = (flags: string, description: string, choices: readonly string[]): Option =>
    new Option(flags, description).choices(choices)
  const hidden = (flags: string): Option => new Option(flags).hideHelp()
  const command = subcommand('', 'A coding agent for the terminal, scripts and CI.')
    .argument('[prompt]', 'the first thing to ask')
    .version(`${VERSION} (Reins)`, '-v, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .addHelpText(
      'after',
      `\nCommands:\n${SUBCOMMANDS.map(({ name, summary }) => `  ${name.padEnd(12)}${summary}`).join('\n')}`,
    )

    .optionsGroup('Scripts:')
    .option('-p, --print', 'answer once and exit; piped input joins the prompt')
    .addOption(choice('--output-format <format>', 'how to print', ['text', 'json', 'stream-json']).default('text'))
    .addOption(choice('--input-format <format>', 'how to read standard input', ['text', 'stream-json']).default('text'))
    .option('--json-schema <schema>', 'end with an answer that fits this JSON Schema')
    .option('--max-turns <count>', 'stop after this many requests', wholeNumber(1))
    .option('--max-budget-usd <dollars>', 'stop once this much is spent', positiveAmount)
    .option('--include-partial-messages', "stream the model's output as it comes")
    .option('--include-hook-events', 'stream each run of a hook')
    .option('--forward-subagent-text', "stream subagents' text and thinking")
    .option('--replay-user-messages', 'stream prompts back')

    .optionsGroup('Model:')
    .option('--model <name>', 'an alias, an id, or provider/id')
    .option('--fallback-model <names>', 'models to use when it is overloaded', commaList)
    .addOption(choice('--effort <level>', 'how hard it thinks', [...EFFORTS, 'ultracode']))
    .option('--autocompact <tokens>', 'compact as if the window were this size: auto, or 100k to 1m', windowSize)
    .option('--betas <names...>', 'extra beta headers', commaList)
    .option('--system-prompt <text>', 'replace the system prompt')
    .option('--system-prompt-file <path>', 'the same, from a file')
    .option('--append-system-prompt <text>', 'add to the system prompt')
    .option('--append-system-prompt-file <path>', 'the same, from a file')
    .option('--append-subagent-system-prompt <text>', "add to subagents' system prompts")
    .option('--append-subagent-system-prompt-file <path>', 'the same, from a file')

    .optionsGroup('Permissions:')
    .addOption(choice('--permission-mode <mode>', 'what runs unasked', [...PERMISSION_MODES, 'manual', 'auto']))
    .option('--allowedTools, --allowed-tools <rules...>', 'allow these, such as "Bash(git *),Edit"')
    .option('--disallowedTools, --disallowed-tools <rules...>', 'deny these')
    .option('--tools <names...>', 'the built-in tools that exist: names, "default" or ""', commaList)
    .option('--add-dir <folders...>', 'work in these folders too')
    .option('--trust', "run this project's hooks, servers and grants, this once")
    .option('--permission-prompt-tool <tool>', 'the MCP tool that answers in your place')
    .addOption(choice('--permission-prompts <who>', 'none: refuse whatever would ask', ['host', 'none']))
    .option('--dangerously-skip-permissions', 'start in bypassPermissions')
    .option('--allow-dangerously-skip-permissions', 'make bypassPermissions selectable')

    .optionsGroup('Set-up:')
    .option('--settings <file or JSON>', 'settings over those of the files')
    .option('--setting-sources <sources>', 'which of user,project,local to read', commaList)
    .option('--mcp-config <files or JSON...>', 'more MCP servers')
    .option('--strict-mcp-config', 'no MCP servers but those')
    .option('--agent <name>', 'run as this agent')
    .option('--agents <file or JSON>', 'more agents')
    .option('--plugin-dir <folder>', 'load a plugin; may be repeated', (folder, earlier: string[] = []) => [
      ...earlier,
      folder,
    ])
    .option('--bare', 'discover nothing, and offer only Bash, Read and Edit')
    .option('--safe-mode', 'discover nothing, but keep every tool')
    .option('--disable-slash-commands', 'no skills or commands')
    .option('--init', 'run the Setup hooks first')
    .option('--maintenance', 'the same, with the matcher "maintenance"')
    .option('--init-only', 'run the Setup and SessionStart hooks, then exit')
    .option('-d, --debug', 'log calls, hooks and requests')
    .option('--debug-file <path>', 'the same, to a file', writableFile)

    .optionsGroup('Conversations:')
    .addOption(new Option('-c, --continue', "go on with this folder's latest").conflicts('resume'))
    .option('-r, --resume [id or title]', 'go on with this one, or pick one')
    .option('--fork-session', 'go on in a copy')
    .option('--session-id <uuid>', 'the id of a new one')
    .option('-n, --name <title>', 'its title')
    .option('--no-session-persistence', 'write no transcript')
    .option('-w, --worktree [name]', 'work in a new git worktree')

    .addOption(hidden('--thinking <mode>').choices(['adaptive', 'enabled', 'disabled']))
    .addOption(hidden('--max-thinking-tokens <count>').argParser(wholeNumber(0)))
    .addOption(hidden('--managed-settings <JSON>'))
    .addOption(hidden('--resume-session-at <uuid>'))
    .addOption(hidden('--task-budget <tokens>'))
    .addOption(hidden('--system-prompt-snapshot <state>').choices(['on', 'off']))
  for (const flags of WITHOUT_EFFECT) command.addOption(hidden(flags))
  for (const [flags, advice] of Object.entries(REFUSED)) {
    const option = hidden(flags)
    command
      .addOption(option)
      .on(`option:${option.name()}`, () => command.error(`Reins does not support ${option.long}. ${advice}`))
  }
  return command
}

function windowSize(value: string): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(value.toLowerCase()) ?? []
  const tokens = value === 'auto' ? LARGEST_WINDOW : Math.round(Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1))
  if (tokens >= SMALLEST_WINDOW && tokens <= LARGEST_WINDOW) return tokens
  throw new InvalidArgumentError('It must be auto, or from 100k to 1m.')
}

function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)]
}

function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least) return Number(value)
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`)
  }
}

function writableFile(path: string): string {
  try {
    mkdirSync(dirname(path), { recursive: true })
    appendFileSync(path, '', { mode: 0o600 })
    return path
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error))
  }
}

function positiveAmount(value: string): number {
  if (Number(value) > 0 && Number.isFinite(Number(value))) return Number(value)
  throw new InvalidArgumentError('It must be a number above 0.')
}
