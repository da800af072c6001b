import { call, expect, mcpServer, test } from '../support/index.ts'
import { ALLOW, configure, scriptedServer, use } from './support/servers.ts'

const search = (query: string, max_results?: number) => call('ToolSearch', { query, max_results })
const found = (text = '') => [...text.matchAll(/^## mcp__s__(.*)/gm)].map((match) => match[1])

test('a few tools are listed, with their server’s instructions and no search', async ({ world }) => {
  configure(world, { s: scriptedServer(world, { instructions: 'Always echo first.' }) })
  const run = await world.run()
  expect(run.requests[0]?.tools).toContain('mcp__s__echo')
  expect(run.requests[0]?.tools).not.toContain('ToolSearch')
  expect(run.first).toMention('Always echo first.')
})

test('many tools wait behind the search, and the tool list never changes', async ({ world }) => {
  configure(world, { s: mcpServer('tools=400') })
  const forwarded = call('UseTool', { name: 'mcp__s__echo', input: { text: 'hi' } })
  const run = await world.run([search('select:mcp__s__filler_7,echo'), use('filler_9'), forwarded], ALLOW)
  expect(run.requests[0]?.tools.join()).not.toMention('mcp__s__')
  expect(run.first).toMention('mcp__s__filler_399')
  expect(found(run.results[0]?.text)).toEqual(['filler_7', 'echo'])
  expect(run.results.slice(1).map((result) => result?.text)).toEqual(['ran:filler_9', 'echo:hi'])
  expect(run.requests.at(-1)?.body.tools).toEqual(run.requests[0]?.body.tools)
})

test('keywords rank names above descriptions, and find no denied tool', async ({ world }) => {
  const tools = [
    { name: 'addComment', description: 'Comments on an issue.' },
    { name: 'create_issue', description: 'Opens a ticket.' },
    { name: 'list_issues', description: 'Lists tickets.' },
    { name: 'delete_issue', description: 'Removes a ticket.' },
    { name: 'status', _meta: { 'anthropic/alwaysLoad': true } },
  ]
  configure(world, { s: scriptedServer(world, { tools }) })
  world.settings({ permissions: { deny: ['mcp__s__delete_issue'] } })
  const script = [search('create issues'), search('+comment issue'), search('select:delete_issue'), search('ticket', 1)]
  const run = await world.run(script, { env: { ENABLE_TOOL_SEARCH: 'true' } })
  expect(run.results.map((result) => found(result?.text))).toEqual([
    ['create_issue', 'list_issues', 'addComment'],
    ['addComment'],
    [],
    ['create_issue'],
  ])
  expect(run.requests[0]?.tools.filter((name) => name.startsWith('mcp__'))).toEqual(['mcp__s__status'])
  expect(run.first).not.toMention('delete_issue')
})

test.for([{ env: { ENABLE_TOOL_SEARCH: 'false' } }, { args: ['--disallowedTools', 'ToolSearch'] }])(
  'without the search every tool is listed: %j',
  async (options, { world }) => {
    configure(world, { s: mcpServer('tools=40') })
    expect((await world.run([], options)).requests[0]?.tools).toContain('mcp__s__filler_39')
  },
)

test('a tool that appears later is announced, and can be found and called', async ({ world }) => {
  configure(world, { s: scriptedServer(world, { listChanged: true }) })
  const run = await world.run([use('grow'), search('grown'), use('grown')], ALLOW)
  expect(run.requests[1]?.text).toMention('mcp__s__grown')
  expect([found(run.results[1]?.text), run.results[2]?.text]).toEqual([['grown'], 'grown {}'])
})
