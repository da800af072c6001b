// One request and its stream, under an idle time-out.
import { positiveInteger } from '../base/env.ts'
import type { JsonObject } from '../base/schema.ts'
import { Assembler } from './assembler.ts'
import { ModelError, serverError } from './failures.ts'
import type { Target, WireEvent } from './target.ts'
import type { ModelRequest, StreamEvent } from './types.ts'

const IDLE_MS = 5 * 60_000
/** Modest hardware takes a long time to read a prompt. */
const OWN_HARDWARE_IDLE_MS = 30 * 60_000
const MAX_TIMER_MS = 2 ** 31 - 1
/** After its last event a stream is read to its end, which keeps the connection alive, but not for long. */
const LINGER_MS = 500

export async function attempt(target: Target, request: ModelRequest, body: readonly Buffer[]): Promise<Assembler> {
  const assembler = new Assembler()
  const controller = new AbortController()
  const abort = (): void => controller.abort()
  const idleMs = idleLimit(target)
  let timer = setTimeout(abort, idleMs)

  const decoder = target.wire.decoder(
    (event: WireEvent) => {
      assembler.add(event)
      request.onProgress?.({ type: 'stream', event: event as StreamEvent })
      if (event.type !== 'message_stop') return
      clearTimeout(timer)
      timer = setTimeout(abort, LINGER_MS)
    },
    request,
    target,
  )
  const onData = (data: JsonObject): void => {
    if (assembler.complete) return
    if (data.error || data.type === 'error') throw serverError(target, JSON.stringify(data))
    decoder.event(data)
  }

  request.signal.addEventListener('abort', abort)
  try {
    await target.transport({
      target,
      body,
      signal: controller.signal,
      batchMs: request.batchMs,
      onData,
      onDone: () => assembler.complete || decoder.end?.(true),
      onAlive: () => assembler.complete || timer.refresh(),
      onRequestId: (id) => (assembler.requestId = id),
    })
    if (!assembler.complete) decoder.end?.(false)
  } catch (error) {
    const silence = `${target.provider.name} sent nothing for ${idleMs / 1000} s, so the request timed out.`
    if (!assembler.complete) throw controller.signal.aborted ? new ModelError('server_error', silence) : error
  } finally {
    clearTimeout(timer)
    request.signal.removeEventListener('abort', abort)
  }
  if (!assembler.complete) throw new ModelError('server_error', `The reply from ${target.provider.name} broke off.`)
  return assembler
}

function idleLimit({ options: { env }, provider }: Target): number {
  const limits = ['CLAUDE_STREAM_IDLE_TIMEOUT_MS', 'API_TIMEOUT_MS'].flatMap((name) => positiveInteger(env, name) ?? [])
  if (limits.length > 0) return Math.min(...limits, MAX_TIMER_MS)
  const isOwn = provider.platform === 'local' || (provider.server && provider.baseUrl.startsWith('http:'))
  return isOwn ? OWN_HARDWARE_IDLE_MS : IDLE_MS
}
