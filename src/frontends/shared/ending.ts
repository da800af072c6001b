import type { Ending } from '../../engine/events.ts'

/** A hook that stops or defers the work does what it was set up to do, so that is no failure. */
export function isFailure(ending: Ending): boolean {
  if (ending.reason === 'local') return ending.failed === true
  return ending.reason !== 'completed' && ending.reason !== 'tool_deferred' && ending.reason !== 'hook_stopped'
}
