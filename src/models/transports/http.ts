import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { finished } from 'node:stream'
import { createParser } from 'eventsource-parser'
import { readBody, request } from '../../base/http.ts'
import { isObject, parseJson } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { VERSION } from '../../base/version.ts'
import { ModelError, serverError } from '../failures.ts'
import type { Delivery } from '../target.ts'

const MAX_ERROR_BYTES = 64 * 1024

export async function overHttp(delivery: Delivery): Promise<void> {
  const { target, signal } = delivery
  const url = target.provider.baseUrl + target.wire.path(target)
  const headers = { ...target.wire.headers?.(target), ...(await target.keys.headers(signal)) }
  await readEvents(await post(url, headers, delivery), delivery)
}

/** Resolves with a response that holds a stream, and throws the error in any other. */
export async function post(url: string, own: OutgoingHttpHeaders, delivery: Delivery): Promise<IncomingMessage> {
  const { target, body, signal } = delivery
  const common = { 'content-type': 'application/json', 'user-agent': `reins/${VERSION}` }
  const headers = { ...common, ...own, ...target.provider.headers }
  const response = await request(url, { env: target.options.env, headers, body, signal })
  const { statusCode: status = 0, headers: received } = response
  const id = received['request-id'] ?? received['x-request-id'] ?? received['x-amzn-requestid']
  if (id) delivery.onRequestId(String(id))
  if (status < 300 && !/json|html/.test(received['content-type'] ?? '')) return response

  const text = (await readBody(response, MAX_ERROR_BYTES)).bytes.toString()
  if (status >= 300) throw serverError(target, text, { status, headers: received })
  if (/"error"\s*:\s*["{]/.test(text)) throw serverError(target, text)
  const answer = `${target.provider.name} answered with ${received['content-type']} in place of a stream`
  throw new ModelError('server_error', `${answer}. Check its address.`, { retryable: target.hasAnswered })
}

export function readEvents(response: IncomingMessage, delivery: Delivery): Promise<void> {
  const parser = createParser({
    onEvent({ data }) {
      if (data === '') return
      if (data === '[DONE]') return delivery.onDone()
      const value = parseJson(data)
      // To skip an event would be to lose a piece of the reply.
      if (!isObject(value)) throw new ModelError('server_error', `The stream is garbled: ${clip(data, 200)}`)
      delivery.onData(value)
    },
  })
  return new Promise((resolve, reject) => {
    finished(response, (error) => (error ? reject(error) : resolve()))
    response.setEncoding('utf8').on('data', (text: string) => {
      if (response.destroyed) return
      delivery.onAlive()
      try {
        parser.feed(text)
      } catch (error) {
        reject(error)
        response.destroy()
      }
    })
  })
}
