import type { IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import { finished, Readable } from 'node:stream'
import { createParser } from 'eventsource-parser'
import { readBody, request } from '../../base/http.ts'
import { isObject, parseJson } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { VERSION } from '../../base/version.ts'
import { ModelError, serverError } from '../failures.ts'
import type { Delivery } from '../target.ts'

const MAX_ERROR_BYTES = 64 * 1024
const MAX_ANSWER_BYTES = 32 * 1024 * 1024
/** In one interval. A slower stream is read as it comes. */
const MAX_UNBATCHED_CHUNKS = 5

export async function overHttp(delivery: Delivery): Promise<void> {
  const { target, signal } = delivery
  const url = target.provider.baseUrl + target.wire.path(target)
  const headers = { ...target.wire.headers?.(target), ...(await target.keys.headers(signal)) }
  await readAnswer(await post(url, headers, delivery), delivery)
}

/** Resolves with a response that holds an answer, and throws the error in any other. */
export async function post(url: string, own: OutgoingHttpHeaders, delivery: Delivery): Promise<IncomingMessage> {
  const { target, body, signal } = delivery
  const common = { 'content-type': 'application/json', 'user-agent': `reins/${VERSION}` }
  const headers = { ...common, ...own, ...target.provider.headers }
  const highWaterMark = delivery.batchMs ? 1 : undefined
  const response = await request(url, { env: target.options.env, headers, body, signal, highWaterMark })
  const { statusCode: status = 0, headers: received } = response
  const id = received['request-id'] ?? received['x-request-id'] ?? received['x-amzn-requestid']
  if (id) delivery.onRequestId(String(id))
  if (status < 300) return response
  const text = (await readBody(response, MAX_ERROR_BYTES)).bytes.toString()
  throw serverError(target, text, { status, headers: received })
}

/** Some servers answer with the whole reply, though asked to stream. */
export async function readAnswer(response: IncomingMessage, delivery: Delivery): Promise<void> {
  const type = response.headers['content-type'] ?? ''
  if (!/json|html/.test(type)) return readEvents(response, delivery)
  const text = (await readBody(response, MAX_ANSWER_BYTES)).bytes.toString()
  const whole = parseJson(text)
  if (isObject(whole) && (whole.error || whole.choices || Array.isArray(whole.content))) return delivery.onData(whole)
  if (/^data:/m.test(text)) return readEvents(Readable.from(text), delivery)
  const { provider, hasAnswered } = delivery.target
  const message = `${provider.name} answered with ${type} that is no model's reply. Check its address.`
  throw new ModelError('server_error', message, { retryable: hasAnswered })
}

async function readEvents(response: Readable, delivery: Delivery): Promise<void> {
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
  if (delivery.batchMs) readInBatches(response, delivery.batchMs)
  await new Promise<void>((resolve, reject) => {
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
  // Not every server closes its last event.
  parser.feed('\n\n')
}

/** To wake for each token of a fast stream costs more than all that is done with it. */
function readInBatches(response: Readable, intervalMs: number): void {
  let chunks = 0
  const pauseIfBusy = (): void => {
    if (chunks > MAX_UNBATCHED_CHUNKS) response.pause()
    chunks = 0
  }
  const clock = setInterval(() => {
    response.resume()
    setImmediate(pauseIfBusy)
  }, intervalMs)
  response.on('data', () => chunks++).on('close', () => clearInterval(clock))
}
