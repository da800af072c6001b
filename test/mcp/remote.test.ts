import type { ServerResponse } from 'node:http'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server'
import { WebSocketServer } from 'ws'
import { expect, test } from '../support/index.ts'
import { createResponder } from './support/protocol.mjs'
import { ALLOW, configure, httpServer, listen, use } from './support/servers.ts'

test('a server that answers 404 twice and recovers is used again', async ({ world }) => {
  let refusals = 0
  const server = await httpServer(world, ({ message }, response) => {
    return message.method === 'tools/call' && refusals++ < 2 && response.writeHead(404).end()
  })
  configure(world, { s: server.entry })
  const { results } = await world.run([use('echo', { n: 1 }), use('echo', { n: 2 })], ALLOW)
  expect(results[0]?.text).toMention('HTTP 404')
  expect(results[1]?.text).toBe('echo {"n":2}')
})

test('a forgotten session is renewed unnoticed', async ({ world }) => {
  let refusals = 0
  const server = await httpServer(world, ({ message }, response) => {
    return message.method === 'tools/call' && refusals++ < 1 && response.writeHead(404).end()
  })
  configure(world, { s: server.entry })
  expect((await world.run([use('echo')], ALLOW)).results[0]?.text).toBe('echo {}')
  expect(server.seen.filter(({ message }) => message.method === 'initialize')).toHaveLength(2)
})

test('a call that may have run is never sent again, and the session is kept', async ({ world }) => {
  const server = await httpServer(world, ({ message }, response) => {
    const fault = message.params?.arguments?.fault
    if (fault === 'reset') return response.destroy()
    if (fault === 'gateway') return response.writeHead(502).end()
    return fault === 'stream' && response.writeHead(200, { 'content-type': 'text/event-stream' }).end(': gone\n\n')
  })
  configure(world, { s: server.entry })
  const faults = ['reset', 'gateway', 'stream', 'none']
  const { results } = await world.run(
    faults.map((fault) => use('echo', { fault })),
    ALLOW,
  )
  expect(server.calls().map((params) => params.arguments.fault)).toEqual(faults)
  expect(results.map((result) => result?.text.includes('may have run'))).toEqual([true, true, true, false])
  expect(server.seen.filter(({ message }) => message.method === 'initialize')).toHaveLength(1)
})

test('a busy server is tried again at the start', async ({ world }) => {
  let refusals = 0
  const server = await httpServer(world, (_, response) => refusals++ < 2 && response.writeHead(503).end())
  configure(world, { s: server.entry })
  expect((await world.run()).init.mcp_servers[0].status).toBe('connected')
})

test('an answer past the size limit is refused', async ({ world }) => {
  configure(world, { s: (await httpServer(world)).entry })
  const { results } = await world.run([use('flood', { megabytes: 40 }), use('echo')], ALLOW)
  expect(results[0]?.text).toMention('more than 32 MB')
  expect(results[1]?.error).toBe(false)
})

test('headersHelper overrides headers, runs again after a refusal, and sees no secret', async ({ world }) => {
  const server = await httpServer(world, ({ headers }, response) => {
    return headers.authorization !== 'Bearer 2' && response.writeHead(401).end()
  })
  world.files({
    'helper.sh': `#!/bin/sh
echo "$CLAUDE_CODE_MCP_SERVER_NAME$MY_TOKEN" >> runs
echo "{\\"authorization\\": \\"Bearer $(grep -c . runs)\\"}"`,
  })
  const headers = { Authorization: 'Bearer static', 'X-Team': 'blue' }
  configure(world, { s: { ...server.entry, headers, headersHelper: './helper.sh' } })
  const run = await world.run([use('echo')], { ...ALLOW, env: { MY_TOKEN: 'private' } })
  expect([run.results[0]?.text, world.read('runs')]).toEqual(['echo {}', 's\ns\n'])
  expect(server.seen.at(-1)?.headers['x-team']).toBe('blue')
})

test('a refused header is a plain failure, and the error does not quote it', async ({ world }) => {
  const server = await httpServer(world, ({ headers }, response) => {
    return response.writeHead(401).end(`Unknown token ${headers.authorization?.slice(7)}`)
  })
  configure(world, { s: { ...server.entry, headers: { Authorization: 'Bearer ${VALUE}' } } })
  const run = await world.run([], { env: { VALUE: 'private-value' } })
  expect(run.init.mcp_servers[0].status).toBe('failed')
  expect(run.first).toMention('HTTP 401 Unknown token ***')
  expect(run.first + run.stdout + run.stderr).not.toMention('private-value')
})

test('a header that cannot be sent is named, and not quoted', async ({ world }) => {
  const server = await httpServer(world)
  configure(world, { s: { ...server.entry, headers: { 'X-Key': 'pasted…' } } })
  const { stderr } = await world.run()
  expect([stderr.includes('X-Key'), stderr.includes('pasted'), server.seen]).toEqual([true, false, []])
})

test('headers do not follow a redirect to another origin', async ({ world }) => {
  const other = await httpServer(world)
  const server = await httpServer(world, (_, response) => response.writeHead(307, { location: other.entry.url }).end())
  configure(world, { s: { ...server.entry, headers: { 'X-Key': 'private-value' } } })
  expect([(await world.run()).init.mcp_servers[0].status, other.seen]).toEqual(['failed', []])
})

test('a WebSocket server works, and is dialled again after it hangs up', async ({ world }) => {
  const server = createServer()
  const keys: unknown[] = []
  new WebSocketServer({ server }).on('connection', (socket, request) => {
    const respond = createResponder()
    keys.push(request.headers['x-key'])
    socket.on('message', async (data) => {
      const message = JSON.parse(data.toString())
      if (message.params?.arguments?.hangUp) return socket.close()
      const answer = await respond(message)
      if (answer) socket.send(JSON.stringify(answer))
    })
  })
  const url = (await listen(world, server)).replace('http', 'ws')
  configure(world, { s: { type: 'ws', url, headers: { 'X-Key': 'k' } } })
  const { results } = await world.run([use('echo', { hangUp: true }), use('echo')], ALLOW)
  expect([results[0]?.error, results[1]?.text, keys]).toEqual([true, 'echo {}', ['k', 'k']])
})

test('an SSE server whose stream ends gets a new session', async ({ world }) => {
  const respond = createResponder()
  let stream: ServerResponse
  const server = await httpServer(world, ({ path, message }, response) => {
    if (path === '/mcp') {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' })
      return stream.write('event: endpoint\ndata: /messages\n\n')
    }
    if (message.params?.arguments?.hangUp) stream.end()
    else respond(message).then((answer) => answer && stream.write(`data: ${JSON.stringify(answer)}\n\n`))
    return response.writeHead(202).end()
  })
  configure(world, { s: { ...server.entry, type: 'sse' } })
  const { results } = await world.run([use('echo', { hangUp: true }), use('echo')], ALLOW)
  expect(results.map((result) => result?.text)).toEqual([expect.stringContaining('may have run'), 'echo {}'])
  expect(server.seen.filter(({ message }) => message.method === 'initialize')).toHaveLength(2)
})

test('a server that speaks only the 2026-07-28 revision works', async ({ world }) => {
  const build = () => {
    const server = new McpServer({ name: 'modern', version: '1' })
    server.registerTool('hello', {}, () => ({ content: [{ type: 'text', text: 'modern hello' }] }))
    return server
  }
  const handler = createMcpHandler(build, { legacy: 'reject' })
  const server = createServer(async (request, response) => {
    const init = { method: request.method, headers: request.headers, body: await buffer(request) }
    const answer = await handler.fetch(new Request(`http://${request.headers.host}/`, init as RequestInit))
    response.writeHead(answer.status, Object.fromEntries(answer.headers))
    for await (const chunk of answer.body ?? []) response.write(chunk)
    response.end()
  })
  configure(world, { s: { type: 'http', url: await listen(world, server) } })
  expect((await world.run([use('hello')], ALLOW)).results[0]?.text).toBe('modern hello')
})
