import { subcommand } from '../subcommand.ts'
import { addChangeCommands } from './plugin/change.ts'
import { addInspectCommands } from './plugin/inspect.ts'
import { addMarketplaceCommands } from './plugin/marketplace.ts'

export async function run(args: string[]): Promise<number> {
  const program = subcommand('plugin', 'Install and manage plugins and their marketplaces.')
  addChangeCommands(program)
  addInspectCommands(program)
  addMarketplaceCommands(program.command('marketplace').description('add, list, update and remove marketplaces'))
  await program.parseAsync(args, { from: 'user' })
  return 0
}
