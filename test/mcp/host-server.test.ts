import { createMcpHub } from '../../src/extensions/mcp/hub.ts'
import { findPlaces } from '../../src/setup/places.ts'
import { expect, test } from '../support/index.ts'
import { createResponder } from './support/protocol.mjs'

test('a server in the host’s process works, and keeps its session when the set-up is read again', async ({ world }) => {
  const respond = createResponder()
  const methods: unknown[] = []
  const exchange = (message) => methods.push(message.method) && respond(message)
  const server = (line: number) =>
    ({
      name: 's',
      display: 's',
      state: 'enabled',
      transport: { type: 'sdk', exchange },
      origin: { scope: 'session', file: 'host', line },
    }) as const
  const hub = createMcpHub({
    places: findPlaces(world.dir, world.env()),
    env: {},
    roots: () => [],
    elicit: async () => ({ action: 'decline' }),
    onChange() {},
    warn() {},
  })
  world.defer(() => hub.close())
  hub.configure([server(1)])
  await hub.ready()
  hub.configure([server(2)])
  expect(await hub.callTool('s', 'echo', { a: 1 }, new AbortController().signal)).toBe('echo {"a":1}')
  expect(methods).toEqual(['initialize', 'notifications/initialized', 'tools/list', 'tools/call'])
})
