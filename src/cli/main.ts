// Picks the subcommand or the front end, and turns its outcome into an exit code.
import { CommanderError } from 'commander'
import { UserError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { runAgent } from './agent.ts'
import { SUBCOMMANDS } from './subcommands.ts'

async function main(args: string[]): Promise<number> {
  const [first, ...rest] = args
  const subcommand = SUBCOMMANDS.find(({ name, alias }) => first === name || (alias && first === alias))
  try {
    return subcommand ? await (await subcommand.load()).run(rest) : await runAgent(args)
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode
    const text = error instanceof UserError ? error.message : `Reins failed: ${(error as Error).stack ?? error}`
    process.stderr.write(`${printable(text)}\n`)
    return 1
  }
}

/** Exits as soon as a slow reader has taken all the output, whatever handles are still open. */
function exitWhenFlushed(code: number): void {
  process.exitCode = code
  process.stdout.write('', () => process.exit())
}

// A reader such as `head` may leave early.
process.stdout.on('error', () => {})
main(process.argv.slice(2)).then(exitWhenFlushed)
