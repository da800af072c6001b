// Every type of handler but `command`. Each gives back what a command would have printed.
import { unlessAborted } from '../../base/async.ts'
import { messageOf } from '../../base/errors.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { HookHandler } from '../../setup/types.ts'
import { postEvent } from './http.ts'
import { judge } from './judge.ts'
import type { Invocation, Reply } from './types.ts'

type Handler = Exclude<HookHandler, { type: 'command' }>

export async function runHandler(handler: Handler, invocation: Invocation): Promise<Reply> {
  const stop = new AbortController()
  const abort = (): void => stop.abort()
  const timer = setTimeout(abort, invocation.timeoutMs)
  if (invocation.signal?.aborted) abort()
  invocation.signal?.addEventListener('abort', abort)
  let cause = ''
  try {
    const reply = await unlessAborted(replyOf(handler, invocation, stop.signal), stop.signal)
    if (reply) return { ending: 'answered', code: 0, stdout: '', stderr: '', ...reply }
  } catch (error) {
    cause = messageOf(error) || String(error)
  } finally {
    clearTimeout(timer)
    invocation.signal?.removeEventListener('abort', abort)
  }
  const stopped = invocation.signal?.aborted ? 'cancelled' : 'timeout'
  return { ending: stop.signal.aborted ? stopped : 'unavailable', code: 1, stdout: '', stderr: cause }
}

/** Throws if the handler gave no verdict. */
async function replyOf(handler: Handler, invocation: Invocation, signal: AbortSignal): Promise<Partial<Reply>> {
  const { input, services } = invocation
  switch (handler.type) {
    case 'http':
      return postEvent(handler, invocation, signal)
    case 'mcp_tool': {
      const toolInput = withEventFields(handler.input ?? {}, input) as JsonObject
      return { stdout: await services.callMcpTool(handler.server, handler.tool, toolInput, signal) }
    }
    case 'prompt':
    case 'agent':
      return { stdout: JSON.stringify(await judge(handler, invocation, signal)) }
    case 'callback': {
      const toolUseId = typeof input.tool_use_id === 'string' ? input.tool_use_id : undefined
      return { stdout: JSON.stringify((await handler.callback(structuredClone(input), toolUseId, signal)) ?? {}) }
    }
  }
}

/** Replaces each `${tool_input.file_path}` in the strings of a value. */
function withEventFields(value: unknown, event: JsonObject): unknown {
  if (Array.isArray(value)) return value.map((item) => withEventFields(item, event))
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withEventFields(item, event)]))
  if (typeof value !== 'string') return value
  return value.replace(/\$\{([\w.]+)\}/g, (_, path: string) => {
    const field = path.split('.').reduce<unknown>((parent, key) => (parent as JsonObject | undefined)?.[key], event)
    return typeof field === 'string' ? field : (JSON.stringify(field) ?? '')
  })
}
