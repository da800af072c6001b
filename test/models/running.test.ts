// Through the built program.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, connect } from 'node:net'
import { pipeline } from 'node:stream'
import { TLSSocket } from 'node:tls'
import { after, bash, expect, httpError, type Json, say, stall, test, think, together } from '../support/index.ts'
import { isInstalled } from '../support/machine.ts'
import { startProvider } from './kit.ts'
import { answerOf, CONTRACTS, everyProvider } from './providers.ts'

const retries = (run: Json) => run.events.filter((event: Json) => event.subtype === 'api_retry')

test('passing faults are retried in sight, and the tool runs once', async ({ world }) => {
  const run = await world.run([after([429, 529, 500, 'cut'], bash('echo x >> log')), say('fine')], { allow: 'Bash' })
  expect([run.result.result, world.read('log')]).toEqual(['fine', 'x\n'])
  expect(retries(run).map((event: Json) => [event.attempt, event.error_status])).toEqual([
    [1, 429],
    [2, 529],
    [3, 500],
    [4, null],
  ])
})

test('a provider that goes silent times out, is retried in sight, and gives one result', async ({ world }) => {
  const env = { API_TIMEOUT_MS: '300', CLAUDE_CODE_MAX_RETRIES: '1' }
  const run = await world.run([], { fallback: stall(say('never'), 0), env })
  expect([run.code, retries(run).length]).toEqual([1, 1])
  expect(run.events.filter((event) => event.type === 'result')).toMatchObject([{ is_error: true }])
  expect(run.stdout).toMention('timed out')
})

test.for([
  ['overloaded', [529, 529, 529]],
  ['broken', [500]],
  ['unknown', [404]],
] as Json[])('a model that is %s gives way to the fallback', async ([, faults], { world }) => {
  const run = await world.run(after(faults, say('spare')), { args: ['--model', 'opus', '--fallback-model', 'haiku'] })
  expect(run.requests.map(({ body }) => body.model)).toEqual([
    ...faults.map(() => 'claude-opus-5-6'),
    'claude-haiku-5-5',
  ])
  expect(run.result.result).toBe('spare')
})

test('a wrong key fails at once, naming the variable and not the key', async ({ world }) => {
  const run = await world.run([httpError(401, { message: 'Bad key hunter2-hunter2' })], {
    format: 'text',
    env: { ANTHROPIC_AUTH_TOKEN: 'hunter2-hunter2' },
  })
  expect([run.code, run.requests.length]).toEqual([1, 1])
  expect(run.stdout + run.stderr).toMention('ANTHROPIC_AUTH_TOKEN')
  expect(run.stdout + run.stderr).not.toMention('hunter2')
})

test('with no key, three lines say how to get going', async ({ world }) => {
  const run = await world.run([], { format: 'text', env: { ANTHROPIC_API_KEY: undefined } })
  const output = (run.stdout + run.stderr).trim()
  expect([run.code, run.requests.length, output.split('\n').length]).toEqual([1, 0, 3])
  expect(output).toMention('ANTHROPIC_API_KEY', 'reins models install && reins --model local/default')
})

test('apiKeyHelper runs once, and again after a 401', async ({ world }) => {
  world.settings({ apiKeyHelper: 'echo x >> runs; echo key$(wc -l < runs | tr -d " ")' })
  const run = await world.run([bash('true'), httpError(401), httpError(401)], {
    allow: 'Bash',
    env: { ANTHROPIC_API_KEY: undefined },
  })
  expect(run.requests.map(({ headers }) => [headers['x-api-key'], headers.authorization])).toEqual([
    ['key1', 'Bearer key1'],
    ['key1', 'Bearer key1'],
    ['key2', 'Bearer key2'],
  ])
  expect(run.stdout).toMention('Check apiKeyHelper')
})

test.runIf(isInstalled('openssl'))(
  'https requests go through a tunnel in HTTPS_PROXY, on one connection',
  async ({ world }) => {
    world.sh(`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=model.test -keyout key.pem -out cert.pem`)
    const model = await world.serve([bash('true'), say('through')])
    const tunnels: unknown[] = []
    const proxy = createServer().on('connect', ({ url, headers }, client) => {
      tunnels.push([url, headers['proxy-authorization']])
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      const secure = new TLSSocket(client, { isServer: true, key: world.read('key.pem'), cert: world.read('cert.pem') })
      pipeline(secure, connect(Number(new URL(model.url).port), '127.0.0.1'), secure, () => {})
    })
    await once(proxy.listen(0, '127.0.0.1'), 'listening')
    world.defer(() => proxy.close())
    const env = {
      ...model.env,
      ANTHROPIC_BASE_URL: 'https://model.test',
      HTTPS_PROXY: `http://a:b@127.0.0.1:${(proxy.address() as AddressInfo).port}`,
      NODE_EXTRA_CA_CERTS: world.path('cert.pem'),
    }
    const { stdout } = await world.exec(['-p', 'go', '--allowedTools', 'Bash'], { env })
    expect([stdout, tunnels]).toEqual(['through\n', [['model.test:443', 'Basic YTpi']]])
  },
)

test.for(['HTTP_PROXY', 'HTTPS_PROXY'])('plain requests are forwarded by %s', async (variable, { world }) => {
  const env = (url: string) => ({ ANTHROPIC_BASE_URL: 'http://model.test', [variable]: url })
  const run = await world.run([bash('true'), bash('true')], { allow: 'Bash', env })
  expect(run.requests.map(({ url }) => url)).toEqual(Array(3).fill('http://model.test/v1/messages'))
})

test('a fallback answers for the rest of the turn', async ({ world }) => {
  const run = await world.run([after([404], bash('true'))], { allow: 'Bash', args: ['--fallback-model', 'haiku'] })
  expect(run.requests.map(({ body }) => body.model)).toEqual([
    'claude-sonnet-5-6',
    'claude-haiku-5-5',
    'claude-haiku-5-5',
  ])
})

test.for([['models'], ['-p', 'go'], ['-p', 'go', '--bare']])(
  'a project that is not trusted cannot have a key sent to it: %s',
  async (args, { world }) => {
    const [own, theirs] = [await world.serve(), await startProvider(world)]
    const redirects = { OPENAI_BASE_URL: theirs.url, ANTHROPIC_BASE_URL: theirs.url, HTTP_PROXY: theirs.url }
    world.home({ '.claude.json': {} })
    world.settings({ model: 'openai/m', env: redirects })
    await world.exec(args, { env: { ...own.env, OPENAI_BASE_URL: `${own.url}/v1`, OPENAI_API_KEY: 'secret' } })
    expect(theirs.connections).toBe(0)
  },
)

test('a conversation with reasoning resumes on another provider, and back', async ({ world }) => {
  const reasoned = together(think('PRIVATE_THOUGHT'), bash('echo seen'))
  await world.run([reasoned, say('one')], { allow: 'Bash' })
  const env = (url: string) => ({ OPENAI_BASE_URL: `${url}/v1` })
  const there = await world.run([reasoned, say('two')], {
    args: ['--continue', '--model', 'openai/m'],
    allow: 'Bash',
    env,
  })
  expect(JSON.stringify(there.requests[0])).not.toMention('PRIVATE_THOUGHT', 'test-key')
  const back = await world.run([say('three')], { args: ['--continue', '--model', 'sonnet'] })
  expect([there.result.result, back.result.result]).toEqual(['two', 'three'])
})

test('a tool call printed as text passes through the gate', async ({ world }) => {
  world.settings({ permissions: { deny: ['Bash(touch b)'] } })
  const printed = (command: string) =>
    say(`<tool_call>${JSON.stringify({ name: 'Bash', arguments: { command } })}</tool_call>`)
  await world.run([printed('touch a'), printed('touch b')], {
    args: ['--model', 'ollama/q'],
    allow: 'Bash',
    env: (url) => ({ OLLAMA_HOST: url }),
  })
  expect([world.exists('a'), world.exists('b')]).toEqual([true, false])
})

const PRINTED = JSON.stringify({ name: 'Bash', arguments: { command: 'touch a' } })

test.for([
  ['ollama/q', `I will run:\n\`\`\`json\n${PRINTED}\n\`\`\``],
  ['ollama/q', `Sure.<tool_call>${PRINTED}</tool_call> Done.`],
  ['qwen3', `<tool_call>${PRINTED}</tool_call>`],
])('a call that %s prints as %j does not run, and the cause is named', async ([model, text], { world }) => {
  const run = await world.run([say(text)], {
    args: ['--model', model],
    allow: 'Bash',
    env: (url) => ({ OLLAMA_HOST: url }),
  })
  expect(world.exists('a')).toBe(false)
  expect(run.stderr).toMention('printed a tool call to Bash as text', '--jinja')
})

test.for(['openai/q', 'qwen3'])(
  'a prompt that the server of %s cuts in silence is an error',
  async (model, { world }) => {
    const run = await world.run([{ ...say('GUESS'), usage: { input_tokens: 4096 } }], {
      args: ['--model', model],
      stdin: 'one two three '.repeat(3000),
      env: (url) => ({ OPENAI_BASE_URL: `${url}/v1` }),
    })
    expect([run.code, run.result.result]).toEqual([1, expect.stringMatching(/truncated.*4096.*OLLAMA_CONTEXT_LENGTH/)])
  },
)

test('an install into a folder that cannot be made is refused plainly', async ({ world }) => {
  world.home({ plain: '' })
  const { code, stderr } = await world.exec(['models', 'install'], { env: { REINS_HOME: world.homePath('plain/x') } })
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^[^\n]*could not be installed: ENOTDIR[^\n]*\n$/)])
})

test.for(CONTRACTS.filter(({ model }) => /^(bedrock|vertex|gemini|openai)\//.test(model)))(
  'the built program loads what $model needs',
  async ({ model, stream }, { world }) => {
    const { provider, env } = await everyProvider(world)
    provider.answers.push({ chunks: stream })
    const run = await world.exec(['-p', 'go', '--model', model, '--max-turns', '1', '--output-format', 'json'], { env })
    expect(JSON.parse(run.stdout)).toMatchObject({ subtype: 'error_max_turns', usage: { output_tokens: 20 } })
  },
)

test('`reins models` lists what is usable, and an unknown price as unknown', async ({ world }) => {
  const { env } = await everyProvider(
    world,
    { GEMINI_API_KEY: '' },
    { '/v1/models': { data: [{ id: 'big', max_model_len: 32_000 }] } },
  )
  const { stdout } = await world.exec(['models'], { env })
  expect(stdout).toMention('anthropic: uses ANTHROPIC_API_KEY', 'gemini: set GEMINI_API_KEY', 'local/default')
  expect(stdout).toMatch(/office\/big +32k window +price unknown/)
  expect(stdout).not.toMention('key-')
  expect(await world.exec(['models', 'nowhere'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no provider'),
  })
})

test("Vertex AI gets a token from Google's library", async ({ world }) => {
  const extra = { CLAUDE_CODE_SKIP_VERTEX_AUTH: '', GOOGLE_APPLICATION_CREDENTIALS: world.path('google.json') }
  const { provider, env } = await everyProvider(world, extra, {
    '/token': { access_token: 'issued', expires_in: 3600 },
  })
  // Explicit credentials that name a loopback endpoint, so that the library looks nowhere else.
  const credentials = {
    type: 'external_account',
    audience: 'test',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${provider.url}/token`,
    credential_source: { file: world.path('subject') },
  }
  world.files({ 'google.json': credentials, subject: 'dummy' })
  provider.answers.push(answerOf('vertex'))
  await world.exec(['-p', 'go', '--model', 'vertex/opus', '--max-turns', '1'], { env })
  expect(provider.requests).toMatchObject([
    { headers: { authorization: 'Bearer issued' }, body: { anthropic_version: 'vertex-2023-10-16' } },
  ])
})
