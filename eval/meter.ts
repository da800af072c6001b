// Stands between an agent and the model. It counts tokens alike for every agent, and keeps the key from them all.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { finished } from 'node:stream/promises'
import { request } from '../src/base/http.ts'
import { parseJson } from '../src/base/schema.ts'
import type { Json } from '../test/support/json-lines.ts'

export interface Upstream {
  /** Without the `/v1`. */
  url: string
  model: string
  key?: string
  /** Replaces each agent's own limit on a reply. */
  replyTokens?: number
}

/** `input` includes what was read from a cache or written to one. */
export type Tally = { requests: number; input: number; output: number }

/** Ends an agent that goes round in circles. */
const MOST_REQUESTS = 12
const ASKS_MODEL = /\/(messages|completions|responses)(\?|$)|:streamGenerateContent/
const COUNTS = {
  input: [
    'input_tokens',
    'cache_creation_input_tokens',
    'cache_read_input_tokens',
    'prompt_tokens',
    'promptTokenCount',
  ],
  output: ['output_tokens', 'completion_tokens', 'candidatesTokenCount', 'thoughtsTokenCount'],
}

export async function startMeter(upstream: Upstream) {
  const tally: Tally = { requests: 0, input: 0, output: 0 }
  const faults: string[] = []
  let lastBody = ''
  const server = createServer((incoming, outgoing) =>
    forward(incoming, outgoing).catch((error) => {
      if (!outgoing.destroyed) faults.push(String(error))
      refuse(outgoing, String(error))
    }),
  )

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method, url: path = '' } = incoming
    const asksModel = ASKS_MODEL.test(path)
    if (asksModel && tally.requests === MOST_REQUESTS) return refuse(outgoing, 'The task has used all its requests.')
    if (asksModel) tally.requests++
    const hangUp = new AbortController()
    outgoing.on('close', () => hangUp.abort())
    const body = onEqualTerms(Buffer.concat(await incoming.toArray()).toString(), upstream)
    if (asksModel) lastBody = body ?? ''
    const headers = headersFor(incoming, upstream.key)
    const answer = await request(upstream.url + path, {
      env: process.env,
      method,
      headers,
      body,
      signal: hangUp.signal,
    })
    const { statusCode = 500 } = answer
    let text = ''
    answer.on('data', (chunk) => (text += chunk)).pipe(outgoing.writeHead(statusCode, answer.headers))
    // An agent may hang up as soon as it has seen the last event.
    await finished(answer).finally(() => asksModel && addUsage(tally, text))
    if (asksModel && statusCode >= 400) faults.push(`${statusCode} ${text.slice(0, 300)}`)
  }

  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url,
    tally,
    faults,
    lastRequest: () => parseJson(lastBody),
    close: () => server.close().closeAllConnections(),
  }
}

function refuse(outgoing: ServerResponse, message: string): void {
  if (outgoing.headersSent) outgoing.destroy()
  else outgoing.writeHead(400).end(JSON.stringify({ type: 'error', error: { type: 'invalid_request_error', message } }))
}

/** Side requests for a smaller model go to the same one. */
function onEqualTerms(body: string, { model, replyTokens }: Upstream): string | undefined {
  const fields: Json = parseJson(body)
  if (!fields?.model) return body || undefined
  const limit = replyTokens && { [fields.input ? 'max_output_tokens' : 'max_tokens']: replyTokens }
  return JSON.stringify({ ...fields, model, ...limit })
}

/**
 * The key takes the place of the agent's dummy. The answer comes uncompressed, so that it can be read, and on a new
 * connection: one that the server has just closed would fail the task.
 */
function headersFor({ headers }: IncomingMessage, key?: string): OutgoingHttpHeaders {
  const { host, 'accept-encoding': _, 'transfer-encoding': __, ...kept } = headers
  const name = ['x-api-key', 'x-goog-api-key'].find((name) => name in kept)
  return { ...kept, connection: 'close', ...(key && { [name ?? 'authorization']: name ? key : `Bearer ${key}` }) }
}

/** Counts are cumulative within one answer, in every wire format. */
function addUsage(tally: Tally, answer: string): void {
  const events: Json[] = [answer, ...answer.split(/^data:/m)].map((part) => parseJson(part.split('\n')[0] ?? ''))
  const usages = events.map((event) => (event?.message ?? event?.response ?? event)?.usage ?? event?.usageMetadata)
  for (const side of ['input', 'output'] as const)
    for (const name of COUNTS[side]) tally[side] += usages.findLast((usage) => usage?.[name] != null)?.[name] ?? 0
}
