// `--output-format text`: the answer on stdout, and on stderr what went wrong.
import { fstatSync } from 'node:fs'
import { clip, printable } from '../../base/text.ts'
import { type EngineEvent, isFailure, type TurnResult } from '../../engine/events.ts'
import { complain } from '../shared/diagnostics.ts'

const MAX_REASON_CHARS = 300

/** The other formats list refusals under `permission_denials`. */
export function reportRefusal(event: EngineEvent): void {
  if (event.type === 'denied') complain(`Refused: ${event.call.name}. ${clip(event.reason.trim(), MAX_REASON_CHARS)}`)
}

export function printAnswer({ ending, denials }: TurnResult): void {
  if (denials.length > 0) complain('If a refused call only lacked approval, --allowedTools grants it.')
  // Advice on a missing key must not end up in the file that the answer is sent to.
  if (ending.reason === 'api_error' && ending.failure.kind === 'authentication_failed') {
    complain(ending.text)
    return
  }
  // Other failures go to stdout, as in Claude Code. If that is redirected, they are shown on stderr too.
  if (isFailure(ending) && isRedirected()) complain(ending.text)
  const text = ending.text.split('\r\n').map(printable).join('\r\n')
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
}

function isRedirected(): boolean {
  const [out, err] = [fstatSync(1), fstatSync(2)]
  return !process.stdout.isTTY && (out.dev !== err.dev || out.ino !== err.ino)
}
