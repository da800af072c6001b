import { isatty } from 'node:tty'
import { UserError } from '../base/errors.ts'
import type { Flags } from './flags.ts'
import { sessionOptionsOf } from './session-options.ts'

export async function launch(prompt: string | undefined, flags: Flags): Promise<number> {
  const options = await sessionOptionsOf(flags)
  if (!flags.print && !flags.initOnly && flags.inputFormat === 'text' && isatty(0) && isatty(1)) {
    const { runTerminal } = await import('../frontends/terminal/run.ts')
    return runTerminal(prompt, options, { ...flags, pickConversation: flags.resume === true })
  }
  const output = {
    ...flags,
    permissionPromptTool: flags.permissionPrompts === 'none' ? undefined : flags.permissionPromptTool,
  }
  if (flags.resume === true)
    throw new UserError('--resume needs an id or a title here. --continue takes the latest conversation.')
  if (flags.inputFormat === 'stream-json') {
    if (flags.outputFormat !== 'stream-json')
      throw new UserError('--input-format stream-json needs --output-format stream-json.')
    return (await import('../frontends/control/serve.ts')).serveHost(prompt, options, output)
  }
  return (await import('../frontends/headless/print.ts')).runPrint(prompt, options, output)
}
