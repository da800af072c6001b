// The one loop that retries, gives way to a server's objections and falls back.
import { type Env, isOn } from '../base/env.ts'
import { announceChange, asModelError, type ModelError } from './failures.ts'
import { setWindow, type Target } from './target.ts'
import type { ModelFailure, ModelRequest } from './types.ts'

const DEFAULT_RETRIES = 10
const MOST_RETRIES = 15
/** When a fallback is waiting, or when nothing has ever answered at the address. */
const BRIEF_RETRIES = 2
const FIRST_DELAY_MS = 500
const LONGEST_DELAY_MS = 32_000
const LONGEST_REQUESTED_DELAY_MS = 10 * 60_000

export type Tried<T> = { ok: true; value: T } | { ok: false; failure: ModelFailure }

const ABORTED: Tried<never> = { ok: false, failure: { kind: 'aborted', message: 'The request was interrupted.' } }

export async function withFallbacks<T>(
  [target, ...fallbacks]: readonly [Target, ...Target[]],
  request: ModelRequest,
  action: (target: Target) => Promise<T>,
): Promise<Tried<T>> {
  const [next, ...rest] = fallbacks
  const outcome = await withRetries(target, request, action, next !== undefined)
  if (outcome.ok || !next || !isUnavailable(outcome.failure)) return outcome
  const [cause] = outcome.failure.message.split('\n')
  announceChange(request, outcome.failure, `Using ${next.model.name}, as ${target.model.name} is unavailable: ${cause}`)
  return withFallbacks([next, ...rest], request, action)
}

async function withRetries<T>(
  target: Target,
  request: ModelRequest,
  action: (target: Target) => Promise<T>,
  hasFallback: boolean,
): Promise<Tried<T>> {
  let attempt = 0
  let hasRenewedKey = false
  while (!request.signal.aborted) {
    let error: ModelError
    try {
      const value = await action(target)
      target.hasAnswered = true
      return { ok: true, value }
    } catch (thrown) {
      error = asModelError(thrown, target)
    }
    if (request.signal.aborted) break
    if (error.details.contextWindow) setWindow(target, error.details.contextWindow)
    if (error.details.status === 401 && !hasRenewedKey && target.keys.forget()) {
      hasRenewedKey = true
      continue
    }
    if (error.details.said && (await import('./objections.ts')).giveWay(error, target, request)) continue

    const maxRetries = retriesFor(error, target, hasFallback)
    const delayMs = error.details.retryAfterMs ?? backOff(attempt)
    if (++attempt > maxRetries || delayMs > LONGEST_REQUESTED_DELAY_MS) return { ok: false, failure: error.failure }
    request.onProgress?.({ type: 'retry', attempt, maxRetries, delayMs, failure: error.failure })
    const timers = await import('node:timers/promises')
    await timers.setTimeout(delayMs, undefined, { signal: request.signal }).catch(() => {})
  }
  return ABORTED
}

function isUnavailable({ kind }: ModelFailure): boolean {
  return kind === 'overloaded' || kind === 'server_error' || kind === 'model_not_found'
}

function retriesFor(error: ModelError, { options: { env }, hasAnswered }: Target, hasFallback: boolean): number {
  const isBroken = error.kind === 'server_error' && Number(error.details.status) >= 500
  if (!error.retryable || (hasFallback && isBroken)) return 0
  const isBrief = (hasFallback && isUnavailable(error.failure)) || (error.details.unreachable && !hasAnswered)
  if (isBrief) return Math.min(BRIEF_RETRIES, configuredRetries(env))
  const waitsForCapacity = error.kind !== 'server_error' && isOn(env, 'CLAUDE_CODE_RETRY_WATCHDOG')
  return waitsForCapacity ? Number.MAX_SAFE_INTEGER : configuredRetries(env)
}

function configuredRetries(env: Env): number {
  const written = env.CLAUDE_CODE_MAX_RETRIES?.trim() ?? ''
  return /^\d+$/.test(written) ? Math.min(Number(written), MOST_RETRIES) : DEFAULT_RETRIES
}

function backOff(attempt: number): number {
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** attempt, LONGEST_DELAY_MS) * (1 - Math.random() / 4))
}
