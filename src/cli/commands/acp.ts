import { UserError } from '../../base/errors.ts'
import { serveEditor } from '../../frontends/acp/serve.ts'
import { agentCommand, type Flags } from '../flags.ts'
import { sessionOptionsOf } from '../session-options.ts'

export async function run(args: string[]): Promise<number> {
  const command = agentCommand()
    .name('reins acp')
    .usage('[options]')
    .description('Serve an editor over the Agent Client Protocol. The options hold for each of its conversations.')
    .parse(args, { from: 'user' })
  const flags = command.opts<Flags>()
  if (command.args.length > 0 || flags.print || flags.resume || flags.continue || flags.sessionId)
    throw new UserError('`reins acp` takes no prompt and no conversation: the editor gives those.')
  await serveEditor(await sessionOptionsOf(flags))
  return 0
}
