// The reference servers from npm.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { call, expect, hook, printJson, test, type World } from '../support/index.ts'
import { ALLOW, configure, listen, packageFile, use } from './support/servers.ts'

const EVERYTHING = packageFile('server-everything/dist/index.js')
const PATIENT = { MCP_CONNECT_TIMEOUT_MS: '60000' }

async function everythingOverHttp(world: World, mode: string, type: string, path: string) {
  const placeholder = createServer()
  const origin = await listen(world, placeholder)
  await once(placeholder.close(), 'close')
  const child = spawn(process.execPath, [EVERYTHING, mode], { env: { PORT: new URL(origin).port } })
  world.defer(() => child.kill('SIGKILL'))
  child.stdout.resume()
  await new Promise((listening) => child.stderr.on('data', (text) => /port \d+/.test(text) && listening(text)))
  return { type, url: origin + path }
}

const TRANSPORTS = {
  stdio: () => ({ command: process.execPath, args: [EVERYTHING] }),
  http: (world: World) => everythingOverHttp(world, 'streamableHttp', 'http', '/mcp'),
  sse: (world: World) => everythingOverHttp(world, 'sse', 'sse', '/sse'),
}

test.for(['stdio', 'http', 'sse'] as const)('server-everything over %s', async (transport, { world }) => {
  configure(world, { s: await TRANSPORTS[transport](world) })
  const answer = { hookEventName: 'Elicitation', action: 'accept', content: { name: 'Ada' } }
  world.settings(hook('Elicitation', 's', printJson({ hookSpecificOutput: answer })))
  const run = await world.run(
    [
      use('get-sum', { a: 2, b: 3 }),
      use('get-tiny-image'),
      use('get-structured-content', { location: 'Chicago' }),
      use('trigger-long-running-operation', { duration: 0.2, steps: 2 }),
      use('trigger-elicitation-request'),
      use('get-roots-list'),
      call('ReadMcpResourceTool', { server: 's', uri: 'demo://resource/dynamic/text/1' }),
    ],
    { ...ALLOW, prompt: '/mcp__s__args-prompt "San Diego" California', env: PATIENT },
  )
  const [sum, image, ...rest] = run.results
  expect(run.first).toMention('San Diego, California')
  expect(sum?.text).toMention('5')
  expect(image?.content).toContainEqual(expect.objectContaining({ type: 'image' }))
  expect(rest.map((result) => result?.text)).toEqual(
    ['temperature', 'completed', 'Ada', `file://${world.dir}`, 'plaintext resource'].map((part) =>
      expect.stringContaining(part),
    ),
  )
})

test('server-filesystem works within the roots that it is given', async ({ world }) => {
  world.home({ 'extra/a.txt': 'in the added folder', 'private.txt': 'elsewhere' })
  configure(world, { s: { command: process.execPath, args: [packageFile('server-filesystem/dist/index.js')] } })
  const read = (path: string) => use('read_text_file', { path: world.homePath(path) })
  const { results } = await world.run(
    [use('write_file', { path: world.path('new.txt'), content: 'written' }), read('extra/a.txt'), read('private.txt')],
    { ...ALLOW, args: ['--add-dir', world.homePath('extra')], env: PATIENT },
  )
  expect([world.read('new.txt'), results[1]?.text, results[2]?.error]).toEqual(['written', 'in the added folder', true])
})
