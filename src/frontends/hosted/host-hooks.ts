import { UserError } from '../../base/errors.ts'
import { HOOK_EVENTS, type HookEvent } from '../../setup/hooks/events.ts'
import { eventNamed } from '../../setup/hooks/hooks.ts'
import { readMatcher } from '../../setup/hooks/matcher.ts'
import { findPlaces } from '../../setup/places.ts'
import { didYouMean } from '../../setup/problems.ts'
import { valuePart } from '../../setup/reading/json-part.ts'
import type { Hook, HookCallback, Problem, SetupOptions } from '../../setup/types.ts'
import type { Declaration } from './declaration.ts'
import type { Ask } from './questions.ts'

/** Throws for a misspelt event or a faulty matcher: the host would count on a guard that is not there. */
export function hostHooks(
  declared: Declaration['hooks'],
  options: SetupOptions,
  ask: Ask,
  warn: (text: string) => void,
): Hook[] {
  return Object.entries(declared ?? {}).flatMap(([name, groups]) => {
    const event = eventNamed(name)
    if (!event) return unknownEvent(name, warn)
    return groups.flatMap(({ matcher, hookCallbackIds, timeout, onFailure }) =>
      hookCallbackIds.map(
        (id): Hook => ({
          event,
          matcher: usableMatcher(matcher, event, options),
          handler: { type: 'callback', callback: callbackFor(id, ask) },
          timeoutSeconds: timeout ?? undefined,
          onFailure: onFailure === undefined || onFailure === 'continue' ? onFailure : 'block',
          origin: { scope: 'flag', file: 'the host program' },
        }),
      ),
    )
  })
}

/** A likely misspelling is an error. Any other name only gets a warning, as it may be an event of a later Claude Code. */
function unknownEvent(name: string, warn: (text: string) => void): [] {
  const hint = didYouMean(name, Object.keys(HOOK_EVENTS))
  if (hint) throw new UserError(`"${name}" is not a hook event. ${hint}`)
  warn(`Reins has no event "${name}", so its hooks never run.`)
  return []
}

function callbackFor(id: string, ask: Ask): HookCallback {
  return (input, tool_use_id, signal) => ask({ subtype: 'hook_callback', callback_id: id, input, tool_use_id }, signal)
}

function usableMatcher(written: unknown, event: HookEvent, { cwd, env }: SetupOptions): string | undefined {
  const problems: Problem[] = []
  const reader = { scope: 'flag', places: findPlaces(cwd, env), env, problems } as const
  const read = readMatcher(valuePart(written, 'hooks'), event, reader)
  if (problems.every(({ severity }) => severity === 'note')) return read?.matcher
  throw new UserError(`The ${event} matcher "${written}" can never match. Write a name, or a regular expression.`)
}
