import { fstatSync } from 'node:fs'
import { messageOf, UserError } from '../../base/errors.ts'
import { complain } from '../shared/diagnostics.ts'

const MAX_BYTES = 10 * 1024 * 1024
const SILENCE_MS = 3000
const ADVICE = 'Add < /dev/null to skip this wait.'

/** What was piped in. With a prompt in hand, an input that cannot be read is only a warning. */
export async function readPipedInput(hasPrompt: boolean): Promise<string> {
  const stats = fstatSync(0)
  if (stats.isCharacterDevice() || stats.isDirectory()) return ''
  const silence = hasPrompt ? setTimeout(onSilence, SILENCE_MS, stats.isSocket()) : undefined
  const chunks: Buffer[] = []
  let length = 0
  try {
    for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
      clearTimeout(silence)
      chunks.push(chunk)
      length += chunk.length
      if (length > MAX_BYTES) break
    }
  } catch (error) {
    const message = `Standard input cannot be read: ${messageOf(error)}`
    if (!hasPrompt || length > 0) throw new UserError(message)
    complain(message)
  } finally {
    clearTimeout(silence)
  }
  if (length > MAX_BYTES)
    throw new UserError('Piped input is limited to 10 MB. Save it to a file and name that file in the prompt.')
  return Buffer.concat(chunks).toString()
}

/** A shell's pipe may have a slow writer, so it is waited for. A socket is usually just left open by a parent program. */
function onSilence(isSocket: boolean): void {
  if (isSocket) process.stdin.push(null)
  complain(`Nothing has arrived on standard input${isSocket ? ', so the run starts without it' : ' yet'}. ${ADVICE}`)
}
