import { run as runProgram } from '../../../base/process.ts'
import { printable } from '../../../base/text.ts'
import { textOf } from '../../../models/blocks.ts'
import type { Chat } from '../ui.ts'

/** Copies the Markdown as it was written. The terminal's own clipboard sequence works over SSH too. */
export async function run({ session, screen }: Chat): Promise<string> {
  const { main, childEnv: env, setup } = session.runtime
  const last = main.history.items.findLast(({ kind, message }) => kind === 'reply' && textOf(message.content))
  if (!last) return 'There is no answer yet.'
  const input = printable(textOf(last.message.content))
  screen.signal(`\x1b]52;c;${Buffer.from(input).toString('base64')}\x07`)
  // Apple's Terminal does not know that sequence.
  if (process.platform === 'darwin') await runProgram('pbcopy', [], { cwd: setup.places.launchDir, env, input })
  return 'Sent the last answer to the clipboard.'
}
