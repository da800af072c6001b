// Warnings and retries, in words and on stderr.
import { printable } from '../../base/text.ts'
import type { EngineEvent } from '../../engine/events.ts'

export function complain(text: string): void {
  process.stderr.write(`${printable(text)}\n`)
}

/** What the user should be told about an event, where there is no screen to show it on. */
export function warningOf(event: EngineEvent): string | undefined {
  if (event.type === 'notice') return event.text
  if (event.type !== 'retry') return undefined
  const { failure, delayMs, attempt, maxRetries } = event
  return `${failure.message} Retrying in ${(delayMs / 1000).toFixed(1)} s (${attempt} of ${maxRetries}).`
}

export function reportOnStderr(event: EngineEvent): void {
  const warning = warningOf(event)
  if (warning) complain(warning)
}
