import { Option } from 'commander'
import { subcommand } from '../subcommand.ts'
import { addJson, addServer, removeServer, resetChoices, SCOPES } from './mcp/edit.ts'
import { withRepeatedFlags } from './mcp/entry.ts'

export async function run(args: string[]): Promise<number> {
  const scope = (): Option => new Option('-s, --scope <scope>', 'where the entry is kept').choices(SCOPES)
  const clientSecret = ['--client-secret', 'ask for the OAuth client secret, or take MCP_CLIENT_SECRET'] as const
  const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value]
  const command = subcommand('mcp', 'Add, check and sign in to MCP servers, or be one.')

  command
    .command('add')
    .description('add a server, without starting it')
    .argument('<name>')
    .argument('<url or command>')
    .argument('[args...]', 'put -- before a command that has options')
    .addOption(scope().default('local'))
    .addOption(
      new Option('-t, --transport <type>', 'by default, follows from the address').choices([
        'stdio',
        'http',
        'streamable-http',
        'sse',
        'ws',
      ]),
    )
    .option('-e, --env <NAME=value>', "a variable for the server's process", repeated)
    .option('-H, --header <Name: value>', 'a header for each request', repeated)
    .option('--client-id <id>', 'a registered OAuth client')
    .option(...clientSecret)
    .option('--callback-port <port>', 'the port of its registered redirect')
    .showHelpAfterError('Usage: reins mcp add [options] <name> <url>, or <name> -- <command> [args...]')
    .action((name, target, rest, flags) => addServer(name, [target, ...rest], flags))
  command
    .command('add-json <name> <entry>')
    .description('add a server from its JSON entry')
    .addOption(scope().default('local'))
    .option(...clientSecret)
    .action(addJson)
  command.command('remove <name>').description('remove a server').addOption(scope()).action(removeServer)
  command
    .command('reset-project-choices')
    .description("forget which of this project's servers you approved or refused")
    .action(resetChoices)
  command
    .command('list')
    .description('check every server')
    .action(async () => (await import('./mcp/check.ts')).listServers())
  command
    .command('get <name>')
    .description('check one server, and show its entry and tools')
    .action(async (name) => (await import('./mcp/check.ts')).showServer(name))
  command
    .command('login <name>')
    .description('sign in with OAuth')
    .option('--no-browser', 'only print the address')
    .action(async (name, flags) => (await import('./mcp/sign-in.ts')).login(name, flags))
  command
    .command('logout <name>')
    .description('forget a sign-in')
    .action(async (name) => (await import('./mcp/sign-in.ts')).logout(name))
  command
    .command('serve')
    .description('offer the built-in tools to an MCP client on stdio')
    .option('--trust', "run this project's hooks and grants, this once")
    .action(async ({ trust }) => {
      const { serveTools } = await import('../../frontends/mcp-server/serve.ts')
      await serveTools({ cwd: process.cwd(), env: { ...process.env }, trust })
    })

  await command.parseAsync(args[0] === 'add' ? withRepeatedFlags(args) : args, { from: 'user' })
  return 0
}
