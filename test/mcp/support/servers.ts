import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { call, type Json, type World } from '../../support/index.ts'
import { createResponder } from './protocol.mjs'

export const ALLOW = { allow: 'mcp__s' }
export const use = (tool: string, input: object = {}) => call(`mcp__s__${tool}`, input)
export const here = (name: string) => fileURLToPath(new URL(name, import.meta.url))
export const packageFile = (name: string) => here(`../../../node_modules/@modelcontextprotocol/${name}`)
export const configure = (world: World, mcpServers: object) => world.files({ '.mcp.json': { mcpServers } })

/** An entry for protocol.mjs on stdio. Its options are in server.json, which a test may rewrite between runs. */
export function scriptedServer(world: World, options: object = {}) {
  world.files({ 'server.json': options })
  const env = { SERVER_OPTIONS: world.path('server.json') }
  return { command: process.execPath, args: [here('stdio-server.mjs')], env }
}

export async function listen(world: World, server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  world.defer(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`
}

export interface Seen {
  path: string
  headers: IncomingHttpHeaders
  body: string
  message: Json
}

/** protocol.mjs over HTTP. `intercept` sees each request first, and returns something truthy if it has answered. */
export async function httpServer(world: World, intercept?: (seen: Seen, response: ServerResponse) => unknown) {
  const respond = createResponder()
  const seen: Seen[] = []
  const server = createServer(async (request, response) => {
    const body = await text(request)
    const message = body.startsWith('{') ? JSON.parse(body) : {}
    const each = { path: request.url ?? '', headers: request.headers, body, message }
    seen.push(each)
    if (intercept?.(each, response)) return
    if (request.method !== 'POST') return response.writeHead(405).end()
    const answer = await respond(message)
    response.writeHead(answer ? 200 : 202, { 'content-type': 'application/json', 'mcp-session-id': 'one' })
    response.end(JSON.stringify(answer))
  })
  const origin = await listen(world, server)
  const calls = () => seen.filter(({ message }) => message.method === 'tools/call').map(({ message }) => message.params)
  return { origin, entry: { type: 'http', url: `${origin}/mcp` }, seen, calls }
}
