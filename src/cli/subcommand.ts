import { Command } from 'commander'

/** A parser for `reins <name> …`. It throws instead of exiting, so that `main` ends every run the same way. */
export function subcommand(name: string, description: string): Command {
  return new Command(`reins ${name}`.trim()).description(description).exitOverride()
}
