// The flags of `reins` itself. Names and meanings are Claude Code's, so that scripts and SDKs carry over.
import { type Command, Option } from 'commander'
import { VERSION } from '../base/version.ts'
import { MODE_NAMES, type ModeName } from '../frontends/shared/mode-names.ts'
import { EFFORTS, type Effort } from '../models/types.ts'
import { commaList, positiveAmount, repeated, wholeNumber, windowSize, writableFile } from './flag-values.ts'
import { withForeignFlags } from './foreign-flags.ts'
import { subcommand } from './subcommand.ts'

export interface Flags {
  print?: boolean
  verbose?: boolean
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
  thinking?: 'adaptive' | 'enabled' | 'disabled'
  maxThinkingTokens?: number
  betas?: string[]
  permissionMode?: ModeName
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

export function agentCommand(): Command {
  const choice = (flags: string, description: string, choices: readonly string[]): Option =>
    new Option(flags, description).choices(choices)
  const hidden = (flags: string): Option => new Option(flags).hideHelp()
  const command = subcommand('', 'A coding agent for the terminal, scripts and CI.')
    .argument('[prompt]', 'the first thing to ask')
    .version(`${VERSION} (Reins)`, '-v, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')

    .optionsGroup('Scripts:')
    .option('-p, --print', 'answer once and exit; piped input joins the prompt')
    .addOption(choice('--output-format <format>', 'how to print', ['text', 'json', 'stream-json']).default('text'))
    .addOption(choice('--input-format <format>', 'how to read standard input', ['text', 'stream-json']).default('text'))
    .option('--verbose', 'with json, print every message and not only the result')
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
    .addOption(choice('--permission-mode <mode>', 'what runs unasked', MODE_NAMES))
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
    .option('--plugin-dir <folder>', 'load a plugin; may be repeated', repeated)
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
    .addOption(hidden('--debug-to-stderr').implies({ debug: true }))
    .addOption(hidden('--system-prompt-snapshot <state>').choices(['on', 'off']))
  return withForeignFlags(command)
}
