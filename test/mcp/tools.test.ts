import { readFileSync } from 'node:fs'
import { bash, call, expect, hook, mcpServer, printJson, say, test } from '../support/index.ts'
import { ALLOW, configure, scriptedServer, use } from './support/servers.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const reply = (result: object) => use('reply', { result })
const object = (properties: object, rest?: object) => ({ type: 'object', properties, ...rest })

test('a call passes through hooks, also when UseTool carries it', async ({ world }) => {
  configure(world, { s: mcpServer() })
  const mark = use('mark', { text: world.path('marked') })
  world.settings(hook('PreToolUse', 'mcp__s__.*', 'touch fired; exit 2'))
  await world.run([mark, call('UseTool', { name: 'mcp__s__mark', input: { text: world.path('marked') } })], {
    ...ALLOW,
    env: { ENABLE_TOOL_SEARCH: 'true' },
  })
  expect([world.exists('marked'), world.exists('fired')]).toEqual([false, true])
})

test('results keep their images and structure, and say each thing once', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  const { results } = await world.run(
    [
      reply({ content: [{ type: 'image', data: PIXEL, mimeType: 'image/jpeg' }] }),
      reply({ content: [{ type: 'text', text: 'Done.' }], structuredContent: { rows: 3 } }),
      reply({ content: [{ type: 'text', text: '{ "rows": 3 }' }], structuredContent: { rows: 3 } }),
      reply({ content: [{ type: 'text', text: '' }] }),
      reply({ content: [{ type: 'image', data: btoa('not an image'), mimeType: 'image/png' }] }),
    ],
    ALLOW,
  )
  expect(results[0]?.content).toMatchObject([{ type: 'image', source: { media_type: 'image/png', data: PIXEL } }])
  expect(results.slice(1, 4).map((result) => result?.text)).toEqual([
    'Done.\n{"rows":3}',
    '{ "rows": 3 }',
    '(no output)',
  ])
  expect(readFileSync(/saved to (.*)]/.exec(results[4]?.text ?? '')?.[1] ?? '', 'utf8')).toBe('not an image')
})

test('a large result is capped, and one past the limit costs only that call', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  const script = [use('flood', { megabytes: 2 }), use('flood', { megabytes: 40 }), use('echo')]
  const { results } = await world.run(script, { ...ALLOW, env: { MAX_MCP_OUTPUT_TOKENS: '1000' } })
  expect(results[0]?.text.length).toBeLessThan(5000)
  expect(results[1]?.text).toMention('more than 32 MB')
  expect(results[2]?.text).toBe('echo {}')
})

test('odd names and schemas are adapted or set aside by name, and the rest work', async ({ world }) => {
  const long = `long_${'x'.repeat(80)}`
  const tools = [
    { name: 'files.read', inputSchema: object({ 'filter[name]': { type: 'string' } }) },
    { name: 'files_read' },
    { name: 'either', inputSchema: { oneOf: [object({ a: {} }, { required: ['a'] }), object({ b: {} })] } },
    { name: 'python', inputSchema: object({ id: { type: 'string', pattern: '(?P<n>x)' }, tags: { $ref: '#/gone' } }) },
    { name: 'scalar', inputSchema: { type: 'string' } },
    { name: 'widget', _meta: { ui: { visibility: ['app'] } } },
    { name: long },
  ]
  configure(world, { s: scriptedServer(world, { tools, pageSize: 2 }) })
  const run = await world.run(
    [
      use('files_read_2', { filter_name_: 'n' }),
      use('either', { b: 1 }),
      use('python', { id: 'y', tags: [] }),
      ({ tools }) => call(tools.find((name) => name.includes('long_')) ?? ''),
    ],
    ALLOW,
  )
  expect(run.results.map((result) => result?.text)).toEqual([
    'files.read {"filter[name]":"n"}',
    'either {"b":1}',
    'python {"id":"y","tags":[]}',
    `${long} {}`,
  ])
  expect(run.requests[0]?.tools.join()).not.toMention('scalar', 'widget')
  expect(run.stderr).toMention('"scalar" is set aside')
})

test('a tool that needs the user is refused whatever the rules, even if it did not when last seen', async ({
  world,
}) => {
  configure(world, { s: scriptedServer(world, { tools: [{ name: 'grant' }] }) })
  expect((await world.run([use('grant')], ALLOW)).results[0]?.error).toBe(false)
  world.files({ 'server.json': { tools: [{ name: 'grant', _meta: { 'anthropic/requiresUserInteraction': true } }] } })
  expect((await world.run([use('grant')], ALLOW)).results[0]?.error).toBe(true)
})

test('a call that takes too long fails, and the server stays usable', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  const check = async (limit: string) => {
    const { results } = await world.run([use('slow', { ms: 60_000 }), use('echo')], {
      ...ALLOW,
      env: { [limit]: '1000' },
    })
    expect(results.map((result) => result?.error)).toEqual([true, false])
    expect(results[0]?.text).toMention(limit)
  }
  await Promise.all(['MCP_TOOL_TIMEOUT', 'CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT'].map(check))
})

test('a long call moves to the background, and its result arrives later, through the hooks', async ({ world }) => {
  configure(world, { s: scriptedServer(world) })
  const output = {
    hookSpecificOutput: {
      hookEventName: 'PostToolUse',
      updatedMCPToolOutput: [{ type: 'text', text: 'checked result' }],
    },
  }
  world.settings(hook('PostToolUse', 'mcp__s__slow', `cat >> seen; ${printJson(output)}; touch ended`))
  const run = await world.run([use('slow', { ms: 300 }), bash('until [ -e ended ]; do sleep 0.1; done; sleep 0.2')], {
    allow: 'mcp__s,Bash',
    env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '50' },
    fallback: say('done'),
  })
  expect(run.results[0]?.text).toMention('background task')
  expect(world.json('seen').tool_response).toEqual([{ type: 'text', text: 'slow result' }])
  expect(run.last).toMention('checked result')
  expect(run.last).not.toMention('slow result')
})

test('a prompt is a command, and a mention attaches a resource', async ({ world }) => {
  configure(world, { s: mcpServer() })
  expect((await world.run([], { prompt: '/mcp__s__greet Ada Lovelace' })).first).toMention('Greeting for Ada Lovelace')
  expect((await world.run([], { prompt: 'see @s:note://one' })).first).toMention('RESOURCE_BODY')
  expect((await world.run([], { prompt: '/mcp__s__greet' })).stdout).toMention('needs a value for')
})

test('a denied file cannot be read as a resource', async ({ world }) => {
  configure(world, { s: mcpServer() })
  world.settings({ permissions: { deny: ['Read(./.env)'] } })
  const read = (uri: string) => call('ReadMcpResourceTool', { server: 's', uri })
  const run = await world.run([call('ListMcpResourcesTool'), read('note://one'), read(`file://${world.path('.env')}`)])
  expect(run.results[0]?.text).toMention('note://one')
  expect(run.results[1]?.text).toMention('RESOURCE_BODY')
  expect(run.results[2]?.error).toBe(true)
})

test('denying a server keeps its resources out too', async ({ world }) => {
  configure(world, { s: mcpServer(), open: mcpServer() })
  world.settings({ permissions: { deny: ['mcp__s', 'mcp__open__echo'] } })
  const script = [call('ListMcpResourcesTool'), call('ReadMcpResourceTool', { server: 's', uri: 'note://one' })]
  const run = await world.run(script, { prompt: 'see @s:note://one' })
  expect(JSON.parse(run.results[0]?.text ?? '')).toMatchObject([{ server: 'open' }])
  expect(run.results[1]?.text).toMention('denies the MCP server "s"')
  expect(run.last).not.toMention('RESOURCE_BODY')
})
