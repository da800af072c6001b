import { clip } from '../../base/text.ts'
import { describeHandler } from '../../setup/hook-handlers.ts'
import { locationOf } from '../../setup/problems.ts'
import type { Hook } from '../../setup/types.ts'

const MAX_LABEL = 200

/** It reaches the model, so a plugin's `args`, which may hold a secret option, are left out. */
export function labelOf({ handler, origin }: Hook): string {
  return describeHandler(origin.plugin && handler.type === 'command' ? { ...handler, args: [] } : handler)
}

/** The subject of a sentence about a hook. */
export function describeHook(hook: Hook): string {
  return `The ${hook.event} hook \`${clip(labelOf(hook), MAX_LABEL)}\` (${locationOf(hook.origin)})`
}
