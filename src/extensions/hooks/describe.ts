import { clip } from '../../base/text.ts'
import { describeHandler } from '../../setup/hook-handlers.ts'
import { locationOf } from '../../setup/problems.ts'
import type { Hook } from '../../setup/types.ts'

const MAX_LABEL = 200

/** The subject of a sentence about a hook. */
export function describeHook(hook: Hook): string {
  return `The ${hook.event} hook \`${clip(describeHandler(hook.handler), MAX_LABEL)}\` (${locationOf(hook.origin)})`
}
