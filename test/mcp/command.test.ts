import { statSync } from 'node:fs'
import { expect, mcpServer, test, type World } from '../support/index.ts'
import { ALLOW, configure, httpServer, use } from './support/servers.ts'

const mcp = (world: World, ...args: string[]) => world.exec(['mcp', ...args])

test('add stores each scope in its place, local wins, and remove asks which', async ({ world }) => {
  const { command, args } = mcpServer()
  for (const scope of ['user', 'project', 'local']) {
    await mcp(world, 'add', '--scope', scope, '--env', `WHO=${scope}`, 'B=x=y', 's', '--', command, ...args)
  }
  const state = world.homeJson('.claude.json')
  const entries = [state, world.json('.mcp.json'), state.projects[world.dir]].map((each) => each.mcpServers.s)
  expect(entries).toEqual(
    ['user', 'project', 'local'].map((WHO) => ({ type: 'stdio', command, args, env: { WHO, B: 'x=y' } })),
  )
  expect((await world.run([use('env', { text: 'WHO' })], ALLOW)).results[0]?.text).toBe('env:local')

  expect((await mcp(world, 'remove', 's')).stderr).toMention('local, project, user', '--scope')
  await mcp(world, 'remove', 's', '-s', 'local')
  expect((await world.run([use('env', { text: 'WHO' })], ALLOW)).results[0]?.text).toBe('env:project')
})

test('add takes an address with headers, and keeps a client secret out of the config', async ({ world }) => {
  const url = 'http://127.0.0.1:1/mcp'
  const flags = ['-H', 'X-A: 1', 'X-B: 2:3', '--client-id', 'me', '--client-secret', '--callback-port', '8080']
  await world.exec(['mcp', 'add', '-s', 'user', 's', url, ...flags], { env: { MCP_CLIENT_SECRET: 'private-value' } })
  expect(world.homeJson('.claude.json').mcpServers.s).toEqual({
    type: 'http',
    url,
    headers: { 'X-A': '1', 'X-B': '2:3' },
    oauth: { clientId: 'me', callbackPort: 8080 },
  })
  expect(statSync(world.sh('grep -rl private-value ~').trim()).mode & 0o777).toBe(0o600)
  await mcp(world, 'remove', 's')
  expect(world.sh('grep -rl private-value ~ || true')).toBe('')
})

test.for([
  [['add', 'taken', '--', 'true'], 'already exists'],
  [['add', 'two words', '--', 'true'], 'name may hold'],
  [['add', '-e', 'NO_VALUE', 'new', '--', 'true'], 'NAME=value'],
  [['add', '-t', 'http', 'new', 'npx'], 'needs an address'],
  [['add-json', 'new', '{"url": "http://127.0.0.1:1"}'], 'no "type"'],
  [['add-json', 'new', '{'], 'JSON object'],
  [['remove', 'absent'], 'no MCP server "absent"'],
] as const)('%j is refused, and changes nothing', async ([args, complaint], { world }) => {
  configure(world, { taken: { command: 'false' } })
  const before = world.read('.mcp.json')
  const exit = await mcp(world, args[0], '-s', 'project', ...args.slice(1))
  expect([exit.code, world.read('.mcp.json')]).toEqual([1, before])
  expect(exit.stderr).toMention(complaint)
})

test('add keeps the rest of a file, and leaves alone one that does not parse', async ({ world }) => {
  world.files({ '.mcp.json': '\uFEFF{\r\n  // ours\r\n  "old": { "command": "true" }\r\n}\r\n' })
  await mcp(world, 'add', '-s', 'project', 'new', 'true')
  expect(world.read('.mcp.json')).toMention('\uFEFF{\r\n  // ours\r\n')
  expect((await mcp(world, 'list')).stdout).toMention('old:', 'new:')
  world.files({ '.mcp.json': '{\n"mcpServers": oops' })
  expect((await mcp(world, 'add', '-s', 'project', 'new', 'true')).stderr).toMention('.mcp.json:2')
  expect(world.read('.mcp.json')).toBe('{\n"mcpServers": oops')
})

test('twelve writers at once lose no server, and the project stays usable', async ({ world }) => {
  world.home({ '.claude.json': {} })
  await Promise.all(Array.from({ length: 12 }, (_, i) => mcp(world, 'add', '-s', 'project', `s${i}`, '--', 'true')))
  expect(Object.keys(world.json('.mcp.json').mcpServers)).toHaveLength(12)
  expect((await world.run()).code).toBe(0)
})

test('list and get tell the states apart, with the first error and no secret', async ({ world }) => {
  const locked = await httpServer(world, (_, response) => response.writeHead(401).end())
  const crash = { command: process.execPath, args: ['-e', 'throw new Error("bad key " + process.env.KEY)'] }
  const mcpServers = { good: mcpServer(), locked: locked.entry, broken: { ...crash, env: { KEY: 'private-value' } } }
  world.home({ '.claude.json': { mcpServers } })
  const { stdout } = await mcp(world, 'list')
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^good: .* - Connected, 6 tools$/),
    expect.stringMatching(/^locked: .* - Needs authentication/),
    expect.stringMatching(/^broken: .* - Failed to connect: .*Error: bad key \*\*\*$/),
  ])
  const details = (await mcp(world, 'get', 'broken')).stdout
  expect(details).toMention('Scope: user', 'Environment: KEY')
  expect(details).not.toMention('private-value')
})

test('list starts no server of a project that is untrusted, or that the user has not approved', async ({ world }) => {
  configure(world, { s: mcpServer(`pidfile=${world.path('started')}`) })
  expect((await mcp(world, 'list')).stdout).toMention('s: ', 'Pending approval')
  world.home({ '.claude.json': {} })
  world.settings({ enableAllProjectMcpServers: true })
  expect((await mcp(world, 'list')).stdout).toMention('s: ', 'reins trust')
  expect((await mcp(world, 'get', 's')).stderr).toMention('not trusted')
  expect(world.exists('started')).toBe(false)
})

test('list starts an approved project server, until the choices are reset', async ({ world }) => {
  configure(world, { s: mcpServer() })
  world.files({ '.claude/settings.local.json': { enabledMcpjsonServers: ['s'], model: 'opus' } })
  expect((await mcp(world, 'list')).stdout).toMention('Connected')
  await mcp(world, 'reset-project-choices')
  expect(world.json('.claude/settings.local.json')).toEqual({ model: 'opus' })
})

test('a server that the user adds to the project needs no approval from that user', async ({ world }) => {
  const { command, args } = mcpServer()
  await world.exec(['mcp', 'add', '--scope', 'project', 'db', '--', command, ...args])
  expect((await world.exec(['mcp', 'list'])).stdout).toMention('Connected')
})
