import { isatty } from 'node:tty'
import { UserError } from '../base/errors.ts'
import type { Flags } from './flags.ts'
import { sessionOptionsOf } from './session-options.ts'

export async function launch(prompt: string | undefined, flags: Flags): Promise<number> {
  const options = await sessionOptionsOf(flags, process.cwd(), { ...process.env })
  if (!flags.print && !flags.initOnly && isatty(0) && isatty(1)) {
    const { runTerminal } = await import('../frontends/terminal/run.ts')
    return runTerminal(prompt, options, { ...flags, pickConversation: flags.resume === true })
  }
  const output = {
    ...flags,
    permissionPromptTool: flags.permissionPrompts === 'none' ? undefined : flags.permissionPromptTool,
  }
  if (flags.resume === true)
    throw new UserError('--resume needs an id or a title here. --continue takes the latest conversation.')
  return (await import('../frontends/headless/print.ts')).runPrint(prompt, options, output)
}
