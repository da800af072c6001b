// A model on loopback. It speaks three wire formats and rejects the requests that the real services reject.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Json } from '../json-lines.ts'
import { anthropic } from './anthropic.ts'
import { chat } from './chat.ts'
import type { Block } from './content.ts'
import type { Reply, WireFormat } from './format.ts'
import { responses } from './responses.ts'
import { httpError, type Step } from './steps.ts'

export interface ModelRequest {
  url: string
  headers: IncomingHttpHeaders
  body: Json
  bytes: number
  /** When the whole request had arrived, by `performance.now()`. */
  time: number
  format: WireFormat
}

export interface ModelHandlers {
  next(request: ModelRequest): Step | Promise<Step>
  /** Called just before the reply goes out. */
  onReply?(reply: Reply, step: Step): void
  /** A malformed request, or an error thrown by a handler. */
  onProblem(problem: string): void
  /** Answers any other path with JSON, as an HTTP hook's endpoint would. A falsy answer is a 404. */
  onOther?(path: string, body: string, headers: IncomingHttpHeaders): unknown
}

export type ModelServer = { url: string; close(): void }

const FORMATS = Object.entries({ '/messages': anthropic, '/chat/completions': chat, '/responses': responses })
const USAGE = { input_tokens: 100, output_tokens: 10, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 }

export async function startModelServer(handlers: ModelHandlers): Promise<ModelServer> {
  const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
    const chunks = await request.toArray().catch(() => undefined)
    if (!chunks) return
    try {
      await answer(request, Buffer.concat(chunks), response, handlers)
    } catch (error) {
      handlers.onProblem(error instanceof Error ? error.message : String(error))
      sendJson(response, httpError(400, { message: String(error) }))
    }
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

async function answer(request: IncomingMessage, data: Buffer, response: ServerResponse, handlers: ModelHandlers) {
  const time = performance.now()
  const { url = '/', headers } = request
  const path = url.replace(/\?.*/, '')
  if (path.endsWith('/count_tokens')) return sendJson(response, { body: { input_tokens: Math.ceil(data.length / 4) } })
  const format = FORMATS.find(([ending]) => path.endsWith(ending))?.[1]
  if (!format) {
    const body = await handlers.onOther?.(path, data.toString(), headers)
    return sendJson(response, body ? { body } : httpError(404, { message: path }))
  }

  const body = JSON.parse(data.toString())
  const objection = format.objection(body)
  if (objection) throw new Error(`Malformed request: ${objection}`)
  const step = await handlers.next({ url, headers, body, bytes: data.length, time, format })
  if (step.body !== undefined) return sendJson(response, step)
  const reply = replyOf(step, format, body)
  handlers.onReply?.(reply, step)
  if (!body.stream && !step.frames) return sendJson(response, { ...step, body: format.whole(reply) })
  await sendStream(response, step.frames ?? [...format.stream(reply, body)], step)
}

function replyOf(step: Step, format: WireFormat, body: Json): Reply {
  const newId = (prefix: string) => `${prefix}_${randomBytes(8).toString('hex')}`
  const complete = (block: Block): Block => {
    if (block.type.endsWith('thinking')) return { ...block, ...format.seal(block, body) }
    return block.type.endsWith('tool_use') ? { id: newId('toolu'), ...block } : block
  }
  return {
    id: newId('msg'),
    model: body.model,
    blocks: step.blocks.map(complete),
    stopReason: step.stopReason ?? (step.blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn'),
    stopDetails: step.stopDetails,
    usage: { ...USAGE, ...step.usage },
  }
}

function sendJson(response: ServerResponse, { status = 200, headers, body }: Partial<Step>): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers })
  response.end(typeof body === 'string' ? body : JSON.stringify(body))
}

async function sendStream(response: ServerResponse, frames: NonNullable<Step['frames']>, step: Step): Promise<void> {
  const { status = 200, headers, pace, broken } = step
  response.writeHead(status, { 'content-type': 'text/event-stream', ...headers })
  for (const frame of frames.slice(0, broken?.after)) {
    if (step.beforeFrame) await step.beforeFrame(frame as Json)
    if (response.destroyed) return
    // A cut would discard what has not been flushed.
    if (broken) await new Promise((flushed) => response.write(encode(frame), flushed))
    else response.write(encode(frame))
    if (pace) await sleep(pace)
  }
  if (broken?.how === 'cut') response.destroy()
  else if (broken?.how === 'overloaded') response.end(encode(httpError(529, { message: 'Overloaded' }).body))
  else if (broken?.how !== 'stall') response.end()
}

function encode(frame: Json): string | Uint8Array {
  if (typeof frame === 'string' || frame instanceof Uint8Array) return frame
  return `${frame.type ? `event: ${frame.type}\n` : ''}data: ${JSON.stringify(frame)}\n\n`
}
