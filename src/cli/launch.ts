import { UserError } from '../base/errors.ts'
import { runPrint } from '../frontends/headless/print.ts'
import type { Flags } from './flags.ts'
import { sessionOptionsOf } from './session-options.ts'

export async function launch(prompt: string | undefined, flags: Flags): Promise<number> {
  const options = await sessionOptionsOf(flags, process.cwd(), { ...process.env })
  const output = {
    ...flags,
    permissionPromptTool: flags.permissionPrompts === 'none' ? undefined : flags.permissionPromptTool,
  }
  if (flags.resume === true)
    throw new UserError('--resume needs an id or a title here. --continue takes the latest conversation.')
  return runPrint(prompt, options, output)
}
