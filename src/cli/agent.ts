// `reins` without a subcommand: starts the front end that the flags call for.
import { UserError } from '../base/errors.ts'
import { likelyMeant } from '../base/text.ts'
import { agentCommand, type Flags } from './flags.ts'
import { SUBCOMMANDS } from './subcommands.ts'

export async function runAgent(args: string[]): Promise<number> {
  // Claude Code's filter is accepted; our log is short enough without one.
  const command = agentCommand().parse(
    args.map((arg) => arg.replace(/^--debug=.*/, '--debug')),
    { from: 'user' },
  )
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
