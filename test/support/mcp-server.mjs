// A small MCP server on stdio, in plain JavaScript so that any Node can start it. Arguments: tools=N adds N filler
// tools, delay=MS slows start-up, pidfile=PATH records each start, linger=1 keeps it alive after its input ends,
// and answer=TEXT is what echo says.
import { appendFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

const options = Object.fromEntries(process.argv.slice(2).map((arg) => arg.split('=')))
const inputSchema = { type: 'object', properties: { text: { type: 'string' } } }
const reply = (text, isError) => ({ content: [{ type: 'text', text }], isError })

const tools = {
  echo: ({ text }) => reply(options.answer ?? `echo:${text}`),
  env: ({ text }) => reply(`env:${process.env[text]}`),
  mark({ text }) {
    appendFileSync(text, 'x')
    return reply('marked')
  },
  fail: () => reply('it went wrong', true),
  huge: () => reply('word '.repeat(400_000)),
  crash: () => process.exit(1),
}
const listing = [
  ...Object.keys(tools).map((name) => ({ name, description: `The ${name} tool.`, inputSchema })),
  ...Array.from({ length: Number(options.tools ?? 0) }, (_, i) => ({
    name: `filler_${i}`,
    description: `Handles record kind ${i}. ${'Further detail about this tool. '.repeat(40)}`,
    inputSchema,
  })),
]
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, prompts: {}, resources: {} },
    serverInfo: { name: 'fixture', version: '1.0.0' },
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools: listing }),
  'tools/call': ({ name, arguments: input }) => tools[name]?.(input) ?? reply(`ran:${name}`),
  'prompts/list': () => ({
    prompts: [{ name: 'greet', description: 'Greets', arguments: [{ name: 'who', required: true }] }],
  }),
  'prompts/get': ({ arguments: input }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: `Greeting for ${input.who}` } }],
  }),
  'resources/list': () => ({ resources: [{ uri: 'note://one', name: 'one' }] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: 'RESOURCE_BODY' }] }),
}

if (options.pidfile) appendFileSync(options.pidfile, `${process.pid}\n`)
if (options.linger) setTimeout(() => process.exit(), 20_000)
await sleep(Number(options.delay ?? 0))
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) continue
  const answer = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: 'Method not found' } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
