import { text } from 'node:stream/consumers'
import { CommanderError } from 'commander'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { isObject, parseJson } from '../../base/schema.ts'
import type { CommandLine, ParsedFlags } from '../../frontends/github/job.ts'
import { say } from '../console.ts'
import { agentCommand, type Flags } from '../flags.ts'
import { sessionOptionsOf } from '../session-options.ts'
import { subcommand } from '../subcommand.ts'

/** The flags that can name a file or a folder of config. */
const CONFIG_FLAGS = [
  'settings',
  'managedSettings',
  'agents',
  'mcpConfig',
  'pluginDir',
  'systemPromptFile',
  'appendSystemPromptFile',
  'appendSubagentSystemPromptFile',
] as const

const commandLine: CommandLine = {
  adoptEnv: (env) => void Object.assign(process.env, env),
  parse,
  plugin: async (args) => (await import('./plugin.ts')).run(args),
}

export async function run(args: string[]): Promise<number> {
  let exitCode = 0
  const command = subcommand('github', 'Run Reins in GitHub Actions.')
  command
    .command('install')
    .description('write the workflows that answer mentions and review pull requests')
    .argument('[owner/repo@ref]', 'where the action is (default: the commit on GitHub that this Reins was built from)')
    .option('--model <name>', 'an alias, an id, or provider/id')
    .option('--trigger <phrase>', 'what calls it (default: @reins)')
    .option('--force', 'replace workflows that differ')
    .action(async (action, flags) => {
      const { installWorkflows } = await import('../../frontends/github/install.ts')
      say(await installWorkflows({ ...flags, action, cwd: process.cwd(), env: process.env }))
    })
  command
    .command('run')
    .description("the action's step; reads the step's environment, as JSON, from standard input")
    .action(async () => {
      const env = await stepEnv()
      exitCode = await (await import('../../frontends/github/run.ts')).runAction(env, commandLine)
    })
  await command.parseAsync(args, { from: 'user' })
  return exitCode
}

/** It is piped in because the environment that a process starts with stays readable to its children, in /proc. */
async function stepEnv(): Promise<Env> {
  const env = process.stdin.isTTY ? undefined : parseJson(await text(process.stdin))
  if (isObject(env)) return env as Env
  throw new UserError("`reins github run` is for action.yml, which pipes in the step's environment as JSON.")
}

function parse(args: string[]): ParsedFlags {
  const command = agentCommand().configureOutput({ writeOut() {}, writeErr() {} })
  try {
    command.parse(args, { from: 'user' })
  } catch (error) {
    throw error instanceof CommanderError ? new UserError(`claude_args: ${error.message}`) : error
  }
  if (command.args.length > 0)
    throw new UserError(`claude_args takes only flags, and "${command.args[0]}" belongs to none. Is a quote missing?`)
  if (args.filter((arg) => /^--settings(=|$)/.test(arg)).length > 1)
    throw new UserError('Give settings once: in the input settings, or with --settings in claude_args.')
  const flags = command.opts<Flags>()
  const configPaths = CONFIG_FLAGS.flatMap((name) => flags[name] ?? [])
  return { configPaths, options: (cwd, env) => sessionOptionsOf(flags, cwd, env) }
}
