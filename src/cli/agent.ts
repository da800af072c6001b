// `reins` without a subcommand: starts the front end that the flags call for.
import { UserError } from '../base/errors.ts'
import { likelyMeant } from '../base/text.ts'
import { agentCommand, type Flags } from './flags.ts'
import { SUBCOMMANDS } from './subcommands.ts'

const LOG_IN = "Set a provider's key, or use /login in the terminal. `reins models` names the variables."
const UPDATE = 'Install a newer Reins as you did this one, with npm.'

/** Commands that people bring from other agents. As prompts, they would cost a request and do nothing. */
const MISSING_COMMANDS = new Map([
  ['auth', LOG_IN],
  ['login', LOG_IN],
  ['setup-token', LOG_IN],
  ['logout', 'Saved keys are in ~/.reins/keys.json.'],
  ['install', UPDATE],
  ['update', UPDATE],
  ['upgrade', UPDATE],
  ['agents', 'Reins has no background sessions. `reins doctor` lists the subagents.'],
  ['config', 'Settings are in ~/.claude/settings.json and .claude/settings.json. `reins doctor` shows what loads.'],
])

export async function runAgent(args: string[]): Promise<number> {
  const command = agentCommand()
    .addHelpText('after', listCommands)
    .allowExcessArguments()
    .parse(withMarkdownLast(withoutDebugFilter(args)), { from: 'user' })
  const [prompt, ...excess] = command.args
  // With flags beside it, a single word is taken as a prompt.
  const mayBeCommand = prompt === args[0] && (args.length === 1 || excess.length > 0)
  if (prompt && mayBeCommand) {
    if (prompt === 'help') command.help()
    refuseIfCommand(prompt)
  }
  if (excess.length > 0) throw new UserError(adviceOnWords(command.args))
  return (await import('./launch.ts')).launch(prompt, command.opts<Flags>())
}

function listCommands(): string {
  return ['', 'Commands:', ...SUBCOMMANDS.map(({ name, summary }) => `  ${name.padEnd(12)}${summary}`)].join('\n')
}

function refuseIfCommand(word: string): void {
  const names = SUBCOMMANDS.map(({ name }) => name)
  const meant = likelyMeant(word, names)
  const advice = MISSING_COMMANDS.get(word) ?? (meant && `Did you mean \`reins ${meant}\`?`)
  if (advice) throw new UserError(`There is no command "${word}". ${advice}`)
}

function adviceOnWords(words: readonly string[]): string {
  const quoting = `A prompt is one argument, so put it in quotes: "${words.join(' ')}"`
  const isCommand = SUBCOMMANDS.some(({ name }) => name === words[0])
  return isCommand ? `A command comes before any flag: reins ${words.join(' ')} …\n${quoting}` : quoting
}

/** Drops the filter of `--debug api,hooks`, which would be taken for the prompt. Our log is short enough without one. */
function withoutDebugFilter(args: readonly string[]): string[] {
  const isFilter = (arg: string, index: number): boolean =>
    /^(-d|--debug)$/.test(args[index - 1] ?? '') && /^!?(api|hooks|mcp|file)(,!?\w+)*$/.test(arg)
  return args.filter((arg, index) => !isFilter(arg, index)).map((arg) => arg.replace(/^--debug=.*/, '--debug'))
}

/** `-p "$(cat task.md)"` may begin with a list or with frontmatter. After `--`, it is not taken for a flag. */
function withMarkdownLast(args: string[]): string[] {
  const index = args.findIndex((arg, at) => /^(-|---)\s/.test(arg) && /^(-p|--print)$/.test(args[at - 1] ?? '-p'))
  return index < 0 || args.includes('--') ? args : [...args.toSpliced(index, 1), '--', String(args[index])]
}
