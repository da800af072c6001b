import { NEVER_MS } from '../../base/async.ts'
import { type Env, positiveInteger } from '../../base/env.ts'
import { HOOK_EVENTS } from '../../setup/hooks/events.ts'
import type { Hook } from '../../setup/types.ts'

const DEFAULT_SECONDS = 600
const MODEL_SECONDS: Partial<Record<Hook['handler']['type'], number>> = { prompt: 30, agent: 60 }
const MAX_EXIT_SECONDS = 60

/** `together` are the hooks that run at the same moment. */
export function timeoutMsOf(hook: Hook, together: readonly Hook[], env: Env): number {
  const usual = MODEL_SECONDS[hook.handler.type] ?? HOOK_EVENTS[hook.event].timeoutSeconds ?? DEFAULT_SECONDS
  if (hook.event !== 'SessionEnd') return Math.min((hook.timeoutSeconds ?? usual) * 1000, NEVER_MS)
  // The user is waiting to leave, so these share one allowance, which no plugin can stretch.
  const asked = together.map(({ origin, timeoutSeconds = 0 }) => (origin.plugin ? 0 : timeoutSeconds))
  const longest = Math.min(Math.max(usual, ...asked), MAX_EXIT_SECONDS)
  const allowance = positiveInteger(env, 'CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS') ?? longest * 1000
  return Math.min(allowance, (hook.timeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000)
}
