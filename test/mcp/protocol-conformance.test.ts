// The client scenarios of @modelcontextprotocol/conformance, against the built program.
import { execFile } from 'node:child_process'
import { createServer } from 'node:http'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'
import { expect, hook, type Json, printJson, test, type World } from '../support/index.ts'
import { ALLOW, configure, here, listen, use } from './support/servers.ts'

type Play = (world: World) => Promise<unknown>

const ACCEPT = { hookSpecificOutput: { hookEventName: 'Elicitation', action: 'accept', content: {} } }
const HOSTED_CLIENT = 'https://conformance-test.local/client-metadata.json'

const calling =
  (tool: string, input?: object): Play =>
  (world) =>
    world.run([use(tool, input)], ALLOW)

const signIn: Play = (world) =>
  world.exec(['mcp', 'login', 's', '--no-browser'], {
    drive: ({ stdout }) =>
      createInterface({ input: stdout }).on('line', (line) => line.startsWith('http://localhost') && fetch(line)),
  })

const SCENARIOS: Record<string, Play[]> = {
  initialize: [(world) => world.exec(['mcp', 'list'])],
  tools_call: [calling('add_numbers', { a: 1, b: 2 })],
  'elicitation-sep1034-client-defaults': [calling('test_client_elicitation_defaults')],
  'sse-retry': [calling('test_reconnection')],
  'auth/resource-mismatch': [signIn],
  'auth/scope-step-up': [signIn, calling('test-tool'), signIn, calling('test-tool')],
  ...Object.fromEntries(
    [
      'metadata-default',
      'metadata-var1',
      'metadata-var2',
      'metadata-var3',
      'basic-cimd',
      'scope-from-www-authenticate',
      'scope-from-scopes-supported',
      'scope-omitted-when-undefined',
      'scope-retry-limit',
      'token-endpoint-auth-basic',
      'token-endpoint-auth-post',
      'token-endpoint-auth-none',
      'pre-registration',
      'offline-access-scope',
      'offline-access-not-supported',
      '2025-03-26-oauth-metadata-backcompat',
      '2025-03-26-oauth-endpoint-fallback',
    ].map((name) => [`auth/${name}`, [signIn]]),
  ),
}

/** In these scenarios the right result is not to connect. */
const REFUSALS: Record<string, RegExp> = {
  'auth/resource-mismatch': /does not match/,
  'auth/scope-retry-limit': /still refuses/,
}

function addServer(world: World, scenario: string, { url, client_id, client_secret }: Json) {
  const clientId = scenario === 'auth/basic-cimd' ? HOSTED_CLIENT : client_id
  if (!client_secret) return configure(world, { s: { type: 'http', url, oauth: { clientId } } })
  return world.exec(['mcp', 'add', 's', url, '--client-id', clientId, '--client-secret'], {
    env: { MCP_CLIENT_SECRET: client_secret },
  })
}

test.for(Object.entries(SCENARIOS))('%s', async ([scenario, plays], { world }) => {
  world.settings({ ...hook('Elicitation', 's', printJson(ACCEPT)), enableAllProjectMcpServers: true })
  const relay = createServer(async (request, response) => {
    await addServer(world, scenario, await json(request))
    for (const play of plays) await play(world)
    response.end()
  })
  const client = `"${process.execPath}" "${here('conformance-client.mjs')}" ${await listen(world, relay)}`
  const args = [here('conformance-cli.mjs'), 'client', '--scenario', scenario, '--command', client]
  const report = await new Promise((done) => {
    execFile(process.execPath, args, { cwd: world.dir, env: world.env() }, (_, stdout, stderr) => done(stdout + stderr))
  })
  expect(report).toMatch(/Passed: (\d+)\/\1, 0 failed/)
  expect(world.lastExit?.stderr).toMatch(REFUSALS[scenario] ?? /^$/)
})
