import { fstatSync } from 'node:fs'
import { UserError } from '../../base/errors.ts'
import { complain } from '../shared/diagnostics.ts'

const MAX_BYTES = 10 * 1024 * 1024
const SOCKET_PATIENCE_MS = 3000

/**
 * What was piped in. A shell's pipe is read to its end, however slow its writer. A socket is what a
 * parent program leaves open without meaning to, so with a prompt in hand it is not waited on for long.
 */
export async function readPipedInput(hasPrompt: boolean): Promise<string> {
  const stats = fstatSync(0)
  if (stats.isCharacterDevice() || stats.isDirectory()) return ''
  const giveUp = (): void => {
    complain('Nothing has arrived on standard input, so the run starts without it. Add < /dev/null to skip this wait.')
    process.stdin.push(null)
  }
  const timer = hasPrompt && stats.isSocket() ? setTimeout(giveUp, SOCKET_PATIENCE_MS) : undefined
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    clearTimeout(timer)
    chunks.push(chunk)
    length += chunk.length
    if (length > MAX_BYTES)
      throw new UserError('Piped input is limited to 10 MB. Save it to a file and name that file in the prompt.')
  }
  clearTimeout(timer)
  return Buffer.concat(chunks).toString()
}
