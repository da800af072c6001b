import { describe } from 'vitest'
import { call, expect, hook, mcpServer, onJson, sendJson, test } from '../support/index.ts'
import { isAlive } from '../support/machine.ts'

const project = (world, servers) => world.files({ '.mcp.json': { mcpServers: servers } })
const tool = (name, text) => call(`mcp__s__${name}`, { text })
const ALLOW = { allow: 'mcp__s' }

test('a project server’s tools are namespaced and callable', async ({ world }) => {
  project(world, { s: mcpServer() })
  const run = await world.run([tool('echo', 'hi'), tool('fail')], ALLOW)
  expect(run.results[0].text).toMention('echo:hi')
  expect(run.results[1].error).toBe(true)
  expect(run.init.mcp_servers[0].status).toBe('connected')
})

test('an MCP tool needs permission and passes through hooks', async ({ world }) => {
  project(world, { s: mcpServer() })
  await world.run([tool('mark', world.path('a'))])
  world.settings(hook('PreToolUse', 'mcp__s__.*', 'touch fired; exit 2'))
  await world.run([tool('mark', world.path('a'))], ALLOW)
  expect(world.exists('a')).toBe(false)
  expect(world.exists('fired')).toBe(true)
})

test('variables expand, with defaults', async ({ world }) => {
  project(world, { s: { ...mcpServer(), env: { VALUE: '${GIVEN}-${ABSENT:-fallback}' } } })
  const run = await world.run([tool('env', 'VALUE')], { ...ALLOW, env: { GIVEN: 'given' } })
  expect(run.results[0].text).toMention('env:given-fallback')
})

test('mcp add stores each scope in its place, and local wins', async ({ world }) => {
  const { command, args } = mcpServer()
  for (const scope of ['user', 'project', 'local']) {
    const added = await world.exec([
      'mcp',
      'add',
      '--scope',
      scope,
      '--env',
      `WHO=${scope}`,
      '--transport',
      'stdio',
      's',
      '--',
      command,
      ...args,
    ])
    expect(added.code).toBe(0)
  }
  const state = world.homeJson('.claude.json')
  expect(state.mcpServers.s.env.WHO).toBe('user')
  expect(world.json('.mcp.json').mcpServers.s.env.WHO).toBe('project')
  expect(state.projects[world.dir].mcpServers.s.env.WHO).toBe('local')
  const run = await world.run([tool('env', 'WHO')], ALLOW)
  expect(run.results[0].text).toMention('env:local')
})

test('mcp list checks each server, and mcp remove forgets it', async ({ world }) => {
  await world.exec(['mcp', 'add-json', 'fixture', JSON.stringify(mcpServer())])
  const run = await world.exec(['mcp', 'list'])
  expect(run.stdout.toLowerCase()).toMention('fixture', 'connected')
  await world.exec(['mcp', 'remove', 'fixture'])
  const again = await world.exec(['mcp', 'list'])
  expect(again.stdout).not.toMention('fixture')
})

test('strict-mcp-config uses only the servers given', async ({ world }) => {
  project(world, { other: mcpServer() })
  const run = await world.run([], {
    args: ['--mcp-config', JSON.stringify({ mcpServers: { s: mcpServer() } }), '--strict-mcp-config'],
  })
  expect(run.init.mcp_servers.map((server) => server.name)).toEqual(['s'])
})

test('a server that cannot start does not stop the others', async ({ world }) => {
  project(world, { bad: { command: 'no-such-program' }, s: mcpServer() })
  const run = await world.run([tool('echo', 'hi')], ALLOW)
  expect(run.results[0].text).toMention('echo:hi')
  expect(run.init.mcp_servers.find((server) => server.name === 'bad').status).toBe('failed')
})

test('a crashed server is started again for the next call', async ({ world }) => {
  project(world, { s: mcpServer() })
  const run = await world.run([tool('crash'), tool('echo', 'again')], ALLOW)
  expect(run.results[0].error).toBe(true)
  expect(run.results[1].text).toMention('echo:again')
})

test('a huge result is capped', async ({ world }) => {
  project(world, { s: mcpServer() })
  const { length } = (await world.run([tool('huge')], ALLOW)).results[0].text
  expect(length).toBeGreaterThan(100)
  expect(length).toBeLessThan(150_000)
})

test('prompts are commands', async ({ world }) => {
  project(world, { s: mcpServer() })
  const run = await world.run([], { prompt: '/mcp__s__greet Ada' })
  expect(run.first).toMention('Greeting for Ada')
})

test('many tools are deferred behind ToolSearch', async ({ world }) => {
  project(world, { s: mcpServer('tools=400') })
  const run = await world.run(
    [call('ToolSearch', { query: 'select:mcp__s__filler_7', max_results: 5 }), tool('filler_7')],
    { ...ALLOW, env: { ENABLE_TOOL_SEARCH: 'auto' } },
  )
  expect(run.requests[0].tools.length).toBeLessThan(50)
  expect(run.results[1].text).toMention('ran:filler_7')
})

test('servers end with the run', async ({ world }) => {
  project(world, { s: mcpServer(`pidfile=${world.path('pid')}`, 'linger=1') })
  await world.run([tool('echo', 'hi')], ALLOW)
  await expect.poll(() => isAlive(world.read('pid')), { timeout: 5000 }).toBe(false)
})

test('mcp serve offers the built-in tools', async ({ world }) => {
  world.files({ 'a.txt': 'SERVED_BODY' })
  const answers = {}
  const drive = (child) => {
    const send = (message) => sendJson(child, { jsonrpc: '2.0', ...message })
    send({
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'case', version: '1' } },
    })
    onJson(child, ({ id, result }) => {
      answers[id] = result
      if (id === 1) {
        send({ method: 'notifications/initialized' })
        send({ id: 2, method: 'tools/list' })
      }
      if (id === 2)
        send({ id: 3, method: 'tools/call', params: { name: 'Read', arguments: { file_path: world.path('a.txt') } } })
      if (id === 3) child.kill()
    })
  }
  await world.exec(['mcp', 'serve'], { drive })
  expect(answers[2].tools.map((each) => each.name).join()).toMention('Read', 'Edit', 'Bash')
  expect(JSON.stringify(answers[3])).toMention('SERVED_BODY')
})

describe('beyond Claude Code', () => {
  test('a mention attaches a resource in a headless run', async ({ world }) => {
    project(world, { s: mcpServer() })
    const run = await world.run([], { prompt: 'see @s:note://one' })
    expect(run.first).toMention('RESOURCE_BODY')
  })

  test('twelve writers at once lose no server', async ({ world }) => {
    await Promise.all(
      Array.from({ length: 12 }, (_, i) => world.exec(['mcp', 'add', '--scope', 'project', `s${i}`, '--', 'true'])),
    )
    expect(Object.keys(world.json('.mcp.json').mcpServers)).toHaveLength(12)
  })
})
