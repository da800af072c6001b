// `reins` without a subcommand: starts the front end that the flags call for.
import { UserError } from '../base/errors.ts'
import { likelyMeant } from '../base/text.ts'
import { agentCommand, type Flags } from './flags.ts'
import { SUBCOMMANDS } from './subcommands.ts'

export async function runAgent(args: string[]): Promise<number> {
  const command = agentCommand().parse(withoutDebugFilter(args), { from: 'user' })
  const flags = command.opts<Flags>()
  const [prompt] = command.args
  const meant =
    args.length === 1 && prompt
      ? likelyMeant(
          prompt,
          SUBCOMMANDS.map(({ name }) => name),
        )
      : undefined
  if (meant) throw new UserError(`There is no command "${prompt}". Did you mean \`reins ${meant}\`?`)
  return (await import('./launch.ts')).launch(prompt, flags)
}

/** Claude Code's filter is accepted and dropped: our log is short enough without one. */
function withoutDebugFilter(args: readonly string[]): string[] {
  const isFilter = (arg: string, index: number): boolean =>
    /^(-d|--debug)$/.test(args[index - 1] ?? '') && /^!?(api|hooks|mcp|file)(,!?\w+)*$/.test(arg)
  return args.filter((arg, index) => !isFilter(arg, index)).map((arg) => arg.replace(/^--debug=.*/, '--debug'))
}
