// Which hooks an occasion is for. Nothing here starts a process.
import { basename } from 'node:path'
import { HOOK_EVENTS } from '../../setup/hooks/events.ts'
import type { Hook } from '../../setup/types.ts'
import type { Occasion } from './types.ts'

export const LIST_OF_NAMES = /^[\w\s,|-]+$/

export function matchingHooks({ event, hooks, subject = '', fits }: Occasion): Hook[] {
  const seen = new Set<unknown>()
  return hooks.filter((hook) => {
    if (hook.event !== event) return false
    const fitsSubject = event === 'FileChanged' ? namesFile : matcherFits
    if (HOOK_EVENTS[event].subject && !fitsSubject(hook.matcher, subject)) return false
    if (hook.if && !fits?.(hook.if)) return false
    const identity = identityOf(hook)
    return !seen.has(identity) && seen.add(identity)
  })
}

/** A list of plain names is compared exactly. Anything else is a regular expression. */
export function matcherFits(matcher: string | undefined, subject: string): boolean {
  if (!matcher || matcher === '*') return true
  if (matcher.split(/[|,]/).some((name) => name.trim() === subject)) return true
  if (LIST_OF_NAMES.test(matcher)) return false
  try {
    return new RegExp(matcher).test(subject)
  } catch {
    return false
  }
}

/** A FileChanged matcher lists file names, and the event holds a whole path. */
function namesFile(matcher: string | undefined, path: string): boolean {
  return matcherFits(matcher, path) || matcherFits(matcher, basename(path))
}

/** Names one hook, and is the same after the set-up has been read again. */
export function keyOf({ event, matcher, handler, origin, if: condition }: Hook): unknown {
  return handler.type === 'callback' ? handler : JSON.stringify([origin.file, event, matcher, condition, handler])
}

export function isFromFrontmatter({ origin }: Hook): boolean {
  return /\.md$/i.test(origin.file)
}

/** The same handler in several settings files runs once. That of a plugin, skill or agent is its own. */
function identityOf(hook: Hook): unknown {
  const { handler, origin, onFailure } = hook
  const owner = isFromFrontmatter(hook) ? origin.file : origin.plugin?.id
  return handler.type === 'callback' ? handler : JSON.stringify([owner, onFailure, handler])
}
