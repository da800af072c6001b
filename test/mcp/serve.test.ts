import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, hook, test, textOf, type World } from '../support/index.ts'
import { ALLOW, configure, use } from './support/servers.ts'

const entry = ({ cli: [command, ...args] }: World) => ({ command, args: [...args, 'mcp', 'serve'] })

async function connect(world: World) {
  const client = new Client({ name: 'test', version: '1' })
  world.defer(() => client.close())
  const env = world.env() as Record<string, string>
  await client.connect(new StdioClientTransport({ ...entry(world), cwd: world.dir, env }))
  const call = async (name: string, input: Record<string, unknown>) => {
    const { content, isError } = await client.callTool({ name, arguments: input })
    return { text: textOf(content), error: isError === true }
  }
  return { client, call }
}

test('it serves the file and shell tools, and needs no key', async ({ world }) => {
  world.files({ 'a.txt': 'one two' })
  const { client, call } = await connect(world)
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Read', 'Edit', 'Bash']),
  )
  expect((await call('Read', { file_path: 'a.txt' })).text).toMention('one two')
  const edit = (word: string) => call('Edit', { file_path: 'a.txt', old_string: word, new_string: word.toUpperCase() })
  await Promise.all([edit('one'), edit('two')])
  expect((await call('Bash', { command: 'cp a.txt b.txt && cat b.txt' })).text).toBe('ONE TWO')
  expect((await call('WebFetch', { url: 'http://127.0.0.1:1', prompt: 'x' })).text).toMention('WebFetch')
})

test('deny rules, ask rules and hooks hold for its clients', async ({ world }) => {
  world.files({ '.env': 'PRIVATE' })
  world.settings({
    permissions: { deny: ['Read(./.env)'], ask: ['Bash(touch *)'] },
    ...hook('PreToolUse', 'Write', 'exit 2'),
  })
  const { call } = await connect(world)
  const results = [
    await call('Read', { file_path: '.env' }),
    await call('Bash', { command: 'touch made' }),
    await call('Write', { file_path: 'made', content: '' }),
  ]
  expect([...results.map(({ error }) => error), world.exists('made')]).toEqual([true, true, true, false])
})

test('it ends when its client hangs up, having printed nothing', async ({ world }) => {
  expect(await world.exec(['mcp', 'serve'])).toMatchObject({ code: 0, stdout: '', stderr: '' })
})

test('a project may name it as a server without it starting itself', async ({ world }) => {
  configure(world, { s: entry(world) })
  const env = { MCP_CONNECT_TIMEOUT_MS: '60000', MCP_PROTOCOL_NEGOTIATION: 'auto' }
  expect((await world.run([use('Glob', { pattern: '*.json' })], { ...ALLOW, env })).results[0]?.text).toMention(
    '.mcp.json',
  )
})
