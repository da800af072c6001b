import { agent, call, expect, markdown, mcpServer, test } from '../support/index.ts'
import { load, names, reported } from './load.ts'

const servers = (command: string, keys: string) => Object.fromEntries([...keys].map((key) => [key, { command }]))
const remote = (url: string) => ({ type: 'http', url })

test('flag beats local beats project beats user, and a plugin’s twin gives way', async ({ world }) => {
  const project = { hasTrustDialogAccepted: true, mcpServers: servers('local', 'ab') }
  world.home({ '.claude.json': { mcpServers: servers('user', 'abcd'), projects: { [world.dir]: project } } })
  world.files({ '.mcp.json': { mcpServers: servers('project', 'abc') } })
  world.files({ 'kit/.mcp.json': { ...servers('user', 'x'), ...servers('plugin', 'y') } })
  const options = { mcpConfig: [{ mcpServers: servers('flag', 'a') }], pluginDirs: ['kit'] }
  const shown = (await load(world, options)).mcpServers.map(({ name, display }) => `${name}=${display}`)
  expect(shown).toEqual(['a=flag', 'b=local', 'c=project', 'd=user', 'plugin:kit:y=plugin'])
  expect(names((await load(world, { ...options, strictMcpConfig: true })).mcpServers)).toEqual(['a'])
})

test('variables are expanded once, and no secret is on display', async ({ world }) => {
  const args = ['${A}', '${B:-fallback}', '${UNSET}', 'postgres://me:hunter2@db/x', '--api-key', 'abc123', 8080]
  world.files({
    '.mcp.json': { mcpServers: { s: { command: 'run', args }, w: { type: 'websocket', url: 'ws://h?token=abc' } } },
  })
  const setup = await load(world, { env: { A: '${B}', B: '' } })
  expect(setup.mcpServers).toMatchObject([
    { transport: { args: ['${B}', 'fallback', '${UNSET}', args[3], '--api-key', 'abc123', '8080'] } },
    { transport: { type: 'ws' }, display: 'ws://h?token=***' },
  ])
  expect(setup.mcpServers[0].display).toBe('run ${A} ${B:-fallback} ${UNSET} postgres://me:***@db/x --api-key *** 8080')
  expect(reported(setup)[0]).toContain('uses ${UNSET}, which is not set')
})

test('a bad entry is skipped alone', async ({ world }) => {
  world.files({
    '.mcp.json': {
      mcpServers: { a: { url: 'http://h' }, b: { command: 'x', args: 'y' }, c: null, d: { command: 'x' } },
    },
  })
  const setup = await load(world)
  expect([names(setup.mcpServers), reported(setup).length]).toEqual([['d'], 3])
  expect(reported(setup)[0]).toMention('.mcp.json:3', 'Add "type": "http"')
})

test('a project’s servers wait for approval only where someone can be asked', async ({ world }) => {
  world.files({ '.mcp.json': { mcpServers: servers('x', 'abc') } })
  world.settings({ enabledMcpjsonServers: ['a'], disabledMcpjsonServers: ['c'] })
  const states = async (interactive: boolean) =>
    (await load(world, { interactive })).mcpServers.map(({ state }) => state)
  expect(await states(true)).toEqual(['enabled', 'unapproved'])
  expect(await states(false)).toEqual(['enabled', 'enabled'])
})

test('policy lists admit by name, address or command, and deny wins', async ({ world }) => {
  const mcpServers = {
    ...servers('x', 'ab'),
    inside: remote('https://mcp.corp.test/v1'),
    lookalike: remote('https://other.test/.corp.test/v1'),
    named: remote('https://other.test'),
  }
  world.files({ '.mcp.json': { mcpServers } })
  const allowedMcpServers = [{ serverUrl: 'https://*.corp.test/*' }, { serverCommand: ['x'] }, { serverName: 'named' }]
  const setup = await load(world, { managedSettings: { allowedMcpServers, deniedMcpServers: [{ serverName: 'b' }] } })
  expect([names(setup.mcpServers), reported(setup).length]).toEqual([['a', 'inside'], 3])
})

test('managed-mcp.json is the only source, for agents too', async ({ world }) => {
  world.home({ 'managed/managed-mcp.json': { mcpServers: servers('x', 'm') } })
  world.files({ '.mcp.json': { mcpServers: servers('x', 'p') } })
  const setup = await load(world, { agents: { a: { description: 'd', prompt: 'p', mcpServers: [servers('x', 'i')] } } })
  expect([names(setup.mcpServers), setup.agents[0].mcpServers]).toEqual([['m'], []])
})

test('a .mcp.json above the repository loads, once the project is trusted', async ({ world }) => {
  world.files({ '../.mcp.json': { mcpServers: { s: mcpServer() } } })
  expect((await world.run([call('mcp__s__echo', { text: 'a' })], { allow: 'mcp__s' })).last).toMention('echo:a')
  world.home({ '.claude.json': {} })
  expect(await world.run()).toMatchObject({ code: 1, stderr: expect.stringContaining('../.mcp.json') })
})

test('an agent gets the servers that it names, besides its tools', async ({ world }) => {
  const front = { name: 'worker', description: 'd', tools: 'Read', mcpServers: '[named]' }
  world.files({
    '.claude/agents/worker.md': markdown(front, 'body'),
    '.mcp.json': { mcpServers: { named: mcpServer(), other: mcpServer() } },
  })
  const steps = ['named', 'other'].map((text) => call(`mcp__${text}__echo`, { text }))
  const run = await world.run([agent('worker', 'SUB_TASK')], {
    allow: 'mcp__named mcp__other',
    routes: { SUB_TASK: steps },
  })
  expect(run.seen.SUB_TASK.at(-1).text).toMention('echo:named')
  expect(run.seen.SUB_TASK.at(-1).text).not.toMention('echo:other')
})
