// `fetch` for the SDK, on our own HTTP client: it obeys the conversation's proxy, puts no time limit on a quiet
// stream, and bounds what one message can hold.
import type { IncomingMessage } from 'node:http'
import type { FetchLike } from '@modelcontextprotocol/client'
import type { Env } from '../../../base/env.ts'
import { request } from '../../../base/http.ts'
import { VERSION } from '../../../base/version.ts'
import { McpFailure } from '../failure.ts'
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../limits.ts'

const STATUSES_WITHOUT_BODY = new Set([204, 205, 304])

export function createFetch(env: Env, defaultSignal: AbortSignal): FetchLike {
  return async (url, init = {}) => {
    const headers = { 'user-agent': `reins/${VERSION}`, ...Object.fromEntries(new Headers(init.headers)) }
    const signal = init.signal ?? defaultSignal
    const answer = await request(url, { env, method: init.method, headers, body: init.body?.toString(), signal })
    const status = answer.statusCode ?? 0
    const hasBody = !STATUSES_WITHOUT_BODY.has(status)
    if (!hasBody) answer.resume()
    return new Response(hasBody ? boundedBody(answer) : null, {
      status,
      headers: Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]),
    })
  }
}

/** A stream of events may be of any length, so there the count restarts at each blank line. */
function boundedBody(answer: IncomingMessage): ReadableStream<Buffer> {
  const isEventStream = answer.headers['content-type']?.startsWith('text/event-stream')
  const chunks: AsyncIterator<Buffer> = answer[Symbol.asyncIterator]()
  let length = 0
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next()
      if (done) return controller.close()
      length = isEventStream && (value.includes('\n\n') || value.includes('\n\r\n')) ? 0 : length + value.length
      if (length <= MAX_MESSAGE_BYTES) return controller.enqueue(value)
      answer.destroy()
      throw new McpFailure('lost', MESSAGE_TOO_LARGE)
    },
    cancel: () => void answer.destroy(),
  })
}
