// A provider on loopback that answers with whatever bytes a test gives it, and a conversation to put to it.
import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders } from 'node:http'
import type { AddressInfo } from 'node:net'
import { createModels } from '../../src/models/models.ts'
import type { Block, Message, ModelProgress, ModelRequest, ModelsOptions } from '../../src/models/types.ts'
import type { Json, World } from '../support/index.ts'

export interface Answer {
  status?: number
  headers?: Record<string, string>
  json?: unknown
  chunks?: (string | Uint8Array)[]
  ending?: 'cut' | 'stall'
}

export interface Received {
  url: string
  headers: IncomingHttpHeaders
  text: string
  body: Json
}

export const TOOLS = [
  {
    name: 'Read',
    description: 'Reads a file.',
    input_schema: {
      type: 'object',
      properties: { path: { type: 'string' }, limit: { type: 'number' } },
      required: ['path'],
    },
  },
]

export const IMAGE: Block = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'UElYRUxT' } }
export const text = (text: string): Block => ({ type: 'text', text })
export const user = (...content: Block[]): Message => ({ role: 'user', content })
export const sse = (...events: unknown[]): string[] =>
  events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`)
export const failure = (status: number, json: unknown): Answer => ({ status, json, headers: { 'retry-after': '0' } })

/** Requests for a path in `pages` get that JSON, other GETs a 404, and the rest the next of `answers`. */
export async function startProvider(world: World, pages: Record<string, unknown> = {}) {
  const provider = {
    url: '',
    connections: 0,
    answers: [] as Answer[],
    requests: [] as Received[],
    lookUps: [] as Received[],
  }
  const server = createServer(async (request, response) => {
    const text = Buffer.concat(await request.toArray().catch(() => [])).toString()
    const { url = '', headers, method } = request
    const page = pages[url.replace(/\?.*/, '')]
    const isLookUp = page || method === 'GET' || url === '/api/show'
    const log = isLookUp ? provider.lookUps : provider.requests
    log.push({ url, headers, text, body: text.startsWith('{') ? JSON.parse(text) : {} })
    const answer: Answer =
      (isLookUp ? { status: page ? 200 : 404, json: page ?? {} } : provider.answers.shift()) ??
      failure(418, 'Unscripted')
    const type = answer.chunks ? 'text/event-stream' : 'application/json'
    response.writeHead(answer.status ?? 200, { 'content-type': type, ...answer.headers })
    for (const chunk of answer.chunks ?? [JSON.stringify(answer.json)])
      await new Promise((sent) => response.write(chunk, sent))
    if (answer.ending === 'cut') response.destroy()
    else if (!answer.ending) response.end()
  })
  server.on('connection', () => provider.connections++)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  world.defer(() => server.close().closeAllConnections())
  provider.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return provider
}

export function modelsIn(world: World, env: Record<string, string | undefined>, options: Partial<ModelsOptions> = {}) {
  return createModels({ env: world.env(env), cwd: world.dir, reinsDir: world.homePath('.reins'), ...options })
}

/** Keeps the history as the engine does: each reply is added, with a result for each of its calls. */
export function converse(models: ReturnType<typeof createModels>) {
  const messages: Message[] = [user(text('Read a.txt'))]
  const progress: ModelProgress[] = []
  async function ask(name?: string, extra: Partial<ModelRequest> = {}): Promise<Json> {
    const main = await models.main()
    const request = { system: 'Be brief.', tools: TOOLS, messages, signal: new AbortController().signal, ...extra }
    const model = name ? await models.resolve(name, main) : main
    const outcome = await models.ask(model, { ...request, onProgress: (event) => progress.push(event) })
    if (!outcome.ok) return outcome.failure
    const { content, model: author } = outcome.reply
    const results = content.flatMap((block): Block[] =>
      block.type === 'tool_use' ? [{ type: 'tool_result', tool_use_id: block.id, content: 'FILE_TEXT' }] : [],
    )
    messages.push(
      { role: 'assistant', content, author: author.name },
      user(...(results.length ? results : [text('Go on')])),
    )
    return outcome.reply
  }
  return { messages, progress, ask }
}
