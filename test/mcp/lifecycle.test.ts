import type { ChildProcess } from 'node:child_process'
import { call, expect, mcpServer, say, stall, test } from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { ALLOW, configure, scriptedServer, use } from './support/servers.ts'

test('a server that cannot start is named, and does not stop the others', async ({ world }) => {
  configure(world, { bad: { command: 'no-such-program' }, s: mcpServer(), refused: mcpServer(), empty: {} })
  world.settings({ disabledMcpjsonServers: ['refused'] })
  const run = await world.run([use('echo', { text: 'hi' })], ALLOW)
  expect(run.init.mcp_servers).toMatchObject([
    { name: 'bad', status: 'failed' },
    { name: 's', status: 'connected' },
  ])
  expect(run.init.mcp_server_errors).toMatchObject([{ name: 'empty' }])
  expect(run.first).toMention('"bad" failed', 'no such program')
  expect(run.stderr).toMention('"bad" failed')
  expect(run.results[0]?.text).toBe('echo:hi')
})

test('a server that never finishes starting is waited for a bounded time, and named', async ({ world }) => {
  configure(world, { stuck: scriptedServer(world, { silent: true }) })
  const run = await world.run([], { env: { MCP_CONNECT_TIMEOUT_MS: '200', MCP_TIMEOUT: '600000' } })
  expect([run.code, run.init.mcp_servers[0].status]).toEqual([0, 'pending'])
  expect(run.first).toMention('"stuck" is still starting')
  expect(run.stderr).toMention('"stuck"')
  expect((await world.run([], { env: { MCP_TIMEOUT: '200' } })).first).toMention('"stuck" failed', 'MCP_TIMEOUT')
})

test('a crashed server starts again for the next call, and the call is not repeated', async ({ world }) => {
  configure(world, { s: mcpServer(`pidfile=${world.path('pids')}`) })
  const { results } = await world.run([use('crash'), use('echo', { text: 'again' })], ALLOW)
  expect(results[0]?.text).toMention('exited with code 1', 'may have run')
  expect(results[1]?.text).toBe('echo:again')
  expect(world.read('pids').trim().split('\n')).toHaveLength(2)
})

test('remembered lists spare the wait, until the entry changes', async ({ world }) => {
  const entry = scriptedServer(world)
  configure(world, { s: entry })
  await world.run()
  world.files({ 'server.json': { silent: true } })
  const patient = { MCP_CONNECT_TIMEOUT_MS: '600000', MCP_TIMEOUT: '600000' }
  expect((await world.run([], { env: patient, format: 'text' })).requests[0]?.tools).toContain('mcp__s__echo')

  world.files({ 'server.json': { tools: [{ name: 'other' }] } })
  configure(world, { s: { ...entry, env: { ...entry.env, TOKEN: 'private-value' } } })
  expect((await world.run()).requests[0]?.tools).toContain('mcp__s__other')
  expect(world.sh('grep -rl private-value ~/.reins || true')).toBe('')
})

test('a remembered list that is out of date is corrected, and the new tool runs', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  await world.run()
  world.files({ 'server.json': { tools: [{ name: 'recent' }] } })
  const run = await world.run([use('recent')], ALLOW)
  expect([run.events[0], run.results[0]?.text]).toMatchObject([{ mcp_servers: [{ status: 'connected' }] }, 'recent {}'])
  expect(run.last).toMention('## mcp__s__recent', 'are gone:\nmcp__s__echo')
})

test('a remembered server that no longer starts says why, and is forgotten', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  await world.run()
  world.files({ 'server.json': 'not JSON' })
  expect((await world.run([use('echo')])).results[0]?.text).toMention('"s" failed', 'SyntaxError')
  expect((await world.run()).requests[0]?.tools).not.toContain('mcp__s__echo')
})

test('a server gets its own variables and the project’s folder, but no provider key', async ({ world }) => {
  configure(world, { s: { ...mcpServer(), env: { VALUE: '${GIVEN}-${ABSENT:-fallback}' } } })
  const script = ['VALUE', 'CLAUDE_PROJECT_DIR', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_SESSION_ID'].map((text) =>
    use('env', { text }),
  )
  const { results, init } = await world.run(script, { ...ALLOW, env: { GIVEN: 'given' } })
  expect(results.map((result) => result?.text)).toEqual([
    'env:given-fallback',
    `env:${world.dir}`,
    'env:undefined',
    `env:${init.session_id}`,
  ])
})

test.for(['exit', 'SIGHUP', 'SIGTERM', 'SIGINT'] as const)(
  'no wrapper leaves an orphan: %s',
  async (ending, { world }) => {
    const { command, args } = mcpServer(`pidfile=${world.path('pid')}`, 'linger=1')
    configure(world, { s: { command: 'sh', args: ['-c', 'trap "" TERM; "$@"; true', 'sh', command, ...args] } })
    let program: ChildProcess
    const end = () => {
      if (ending === 'exit') return say('bye')
      program.kill(ending)
      return stall(say('never'))
    }
    await world.run([use('echo'), end], {
      ...ALLOW,
      drive(child) {
        program = child
        child.stdin.end()
      },
    })
    await expect.poll(() => isAlive(world.read('pid')), { timeout: 5000 }).toBe(false)
  },
)

test('a plugin’s server is namespaced, and has its data folder', async ({ world }) => {
  world.home({ 'kit/.mcp.json': { s: mcpServer() } })
  const options = { allow: 'mcp__plugin_kit_s', args: ['--plugin-dir', world.homePath('kit')] }
  const { results } = await world.run([call('mcp__plugin_kit_s__env', { text: 'CLAUDE_PLUGIN_DATA' })], options)
  expect(results[0]?.text).toMention(world.homePath('.claude/plugins/data'))
  expect(world.exists(results[0]?.text.slice('env:'.length) ?? '')).toBe(true)
})

test('with CLAUDE_CODE_MCP_ALLOWLIST_ENV a server inherits only a baseline', async ({ world }) => {
  configure(world, { s: { ...mcpServer(), env: { OWN: '${GIVEN}' } } })
  const script = ['GIVEN', 'OWN'].map((text) => use('env', { text }))
  const { results } = await world.run(script, { ...ALLOW, env: { GIVEN: 'given', CLAUDE_CODE_MCP_ALLOWLIST_ENV: '1' } })
  expect(results.map((result) => result?.text)).toEqual(['env:undefined', 'env:given'])
})
