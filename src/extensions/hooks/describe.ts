import { clip } from '../../base/text.ts'
import { describeHandler } from '../../setup/hooks/handlers.ts'
import { locationOf } from '../../setup/problems.ts'
import type { Hook } from '../../setup/types.ts'

const MAX_LABEL = 200

/** What a hook runs, short enough for a message. */
export function labelOf({ handler }: Hook): string {
  return clip(describeHandler(handler), MAX_LABEL)
}

/** The subject of a sentence about a hook. */
export function describeHook(hook: Hook): string {
  return `The ${hook.event} hook \`${labelOf(hook)}\` (${locationOf(hook.origin)})`
}
