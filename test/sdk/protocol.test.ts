// The control protocol as a host without an SDK meets it.

import fc from 'fast-check'
import { lineOf, readLines } from '../../src/frontends/control/lines.ts'
import {
  bash,
  expect,
  hook,
  type Json,
  mcpServer,
  onJson,
  parseJsonLines,
  type Script,
  say,
  sendJson,
  test,
  userMessage,
  type World,
} from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { BUILT_CLI } from '../support/world.ts'
import { collect, execIn } from './support.ts'

const FLAGS = ['--input-format', 'stream-json', '--output-format', 'stream-json']
const request = (request_id: string, subtype: string, fields?: object) => ({
  type: 'control_request',
  request_id,
  request: { subtype, ...fields },
})
const asLines = (frames: unknown[]) =>
  frames.map((frame) => (typeof frame === 'string' ? frame : JSON.stringify(frame))).join('\n')

async function pipe(world: World, script: Script, frames: unknown[], args: string[] = []) {
  const model = await world.serve(script)
  const exit = await world.exec([...FLAGS, ...args], { env: model.env, stdin: asLines(frames) })
  const output = parseJsonLines(exit.stdout)
  const ofType = (wanted: string) => output.filter(({ type }) => type === wanted)
  return {
    ...exit,
    model,
    output,
    results: ofType('result'),
    replies: ofType('control_response').map(({ response }) => response),
  }
}

test('each bad line gets an error that names it, and the good ones still run', async ({ world }) => {
  const { code, replies, results } = await pipe(
    world,
    [say('fine')],
    [
      '{"type": "user"',
      '[1]',
      { type: 'other' },
      { type: 'control_request', request_id: 'empty' },
      `"${'x'.repeat(65 * 1024 * 1024)}"`,
      request('unknown', 'constructor'),
      request('typed', 'set_model', { model: 5 }),
      { type: 'control_response', response: { subtype: 'success', request_id: 'never asked' } },
      userMessage([{ type: 'text' }]),
      userMessage('go'),
    ],
  )
  const errors = [
    /^Line 1 .*JSON/,
    /^Line 2 /,
    /^Line 3 .*"type"/,
    /^Line 4 /,
    /^Line 5 .*64 MB/,
    /"constructor"/,
    /model/,
  ]
  const ids = [null, null, null, 'empty', null, 'unknown', 'typed']
  expect(replies).toEqual(
    errors.map((error, i) => ({ subtype: 'error', request_id: ids[i], error: expect.stringMatching(error) })),
  )
  expect(results).toMatchObject([{ is_error: true, result: expect.stringContaining('Block 1') }, { result: 'fine' }])
  expect(code).toBe(0)
})

test('a byte order mark, CRLF and a line separator in the text change nothing', async ({ world }) => {
  const { model, results } = await pipe(world, [], [`\uFEFF${JSON.stringify(userMessage('a\u2028b'))}\r\n\r`])
  expect(results).toHaveLength(1)
  expect(model.first).toMention('a\u2028b')
})

test('frames take effect in order: a mode, a held message, a verbatim prompt', async ({ world }) => {
  const { model, results } = await pipe(
    world,
    [bash('mkdir made')],
    [
      request('mode', 'set_permission_mode', { mode: 'acceptEdits' }),
      { ...userMessage('HELD'), shouldQuery: false },
      { ...userMessage('/cost'), client_composed: true },
    ],
  )
  expect([results.length, world.exists('made')]).toEqual([2, true])
  expect(model.first).toMention('HELD', '/cost')
})

test('prompts that wait join the running turn or share the next, and overtake no command', async ({ world }) => {
  const prompts = ['P1', 'P2', '/cost', 'P3', 'P4', 'P5'].map((text) => userMessage(text))
  const last = { ...userMessage('P6'), priority: 'later' }
  const { model, results } = await pipe(
    world,
    [bash('true'), ...['a', 'b', 'c'].map((text) => say(text))],
    [...prompts, last],
  )
  const heard = model.requests.map(({ text }) => text.match(/\bP\d\b/g).join(''))
  expect(heard).toEqual(['P1', 'P1P2', 'P1P2P3P4P5', 'P1P2P3P4P5P6'])
  expect(results).toHaveLength(4)
})

test('a prompt is echoed as it came, runs once, and can be taken back while it waits', async ({ world }) => {
  const blocks = [{ type: 'text', text: 'second' }]
  const { output, results, replies } = await pipe(
    world,
    [say('one'), say('two')],
    [
      { ...userMessage('first'), uuid: 'u1' },
      { ...userMessage(blocks), uuid: 'u2' },
      { ...userMessage(blocks), uuid: 'u2' },
      { ...userMessage('third'), uuid: 'u3' },
      request('back', 'cancel_async_message', { message_uuid: 'u3' }),
    ],
    ['--replay-user-messages'],
  )
  const echoes = output.filter(({ isReplay }) => isReplay).map(({ uuid, message }) => [uuid, message.content])
  expect(Object.fromEntries(echoes)).toEqual({ u1: 'first', u2: blocks })
  expect(results.map(({ user_message_uuid }) => user_message_uuid)).toEqual(['u1', 'u2'])
  expect(replies).toMatchObject([{ response: { cancelled: true } }])
})

test('null in initialize means absent, and a document may be plain text', async ({ world }) => {
  const hooks = { Stop: [{ matcher: null, hookCallbackIds: [], timeout: null }] }
  const document = { type: 'document', source: { type: 'text', media_type: 'text/plain', data: 'NOTES' } }
  const { model } = await pipe(
    world,
    [],
    [request('i', 'initialize', { agents: null, hooks }), userMessage([document])],
  )
  expect(model.first).toMention('NOTES')
})

test('a host reads the settings and the usage, and names the conversation', async ({ world }) => {
  world.settings({
    model: 'haiku',
    autoCompactEnabled: false,
    permissions: { deny: ['WebFetch'] },
    env: { API_TOKEN: 'hunter2-hunter2', A: '1' },
  })
  const frames = [
    request('1', 'get_settings'),
    request('2', 'get_usage'),
    request('3', 'get_context_usage'),
    request('4', 'rename_session', { title: 'T' }),
  ]
  const { replies } = await pipe(world, [say('FIRST')], [...frames, userMessage('go')])
  const [settings, usage, context] = ['1', '2', '3'].map(
    (id) => replies.find(({ request_id }) => request_id === id).response,
  )
  expect(settings.effective).toMatchObject({ permissions: { deny: ['WebFetch'] }, env: { API_TOKEN: '***', A: '1' } })
  expect(settings.applied.model).toMention('haiku')
  expect(usage.session).toMatchObject({ total_cost_usd: 0, model_usage: {} })
  expect(context.isAutoCompactEnabled).toBe(false)
  expect((await world.run([], { args: ['--resume', 'T'] })).first).toMention('FIRST')
})

test('the settings that a host reads hold no secret, wherever it is written', async ({ world }) => {
  const source = { source: 'url', url: 'https://me:HIDDEN1@example.com/m.json', headers: { 'X-Team': 'HIDDEN2' } }
  world.home({
    '.claude/settings.json': {
      apiKeyHelper: 'echo HIDDEN3',
      statusLine: { command: 'API_TOKEN=HIDDEN4 status' },
      extraKnownMarketplaces: { team: { source } },
      pluginConfigs: { 'db@team': { options: { login: 'HIDDEN5' } } },
      permissions: { allow: ['Bash(psql postgres://me:HIDDEN6@db/app)', 'Bash(ls *)'] },
      env: { DB_PASSWORD: 'HIDDEN7 #!', PGPASSWORD: 'HIDDEN8', MAX_THINKING_TOKENS: '2000' },
    },
  })
  const { stdout, replies } = await pipe(world, [], [request('1', 'get_settings')])
  expect(stdout.match(/HIDDEN\d/g)).toBeNull()
  expect(replies[0].response.effective).toMatchObject({
    statusLine: { command: 'API_TOKEN=*** status' },
    permissions: { allow: ['Bash(psql postgres://me:***@db/app)', 'Bash(ls *)'] },
    env: { MAX_THINKING_TOKENS: '2000' },
  })
})

test('a plugin whose servers the host wants skipped is refused', async ({ world }) => {
  const plugins = [{ type: 'local', path: '.', skipMcpDiscovery: true }]
  const { code, replies } = await pipe(world, [], [request('1', 'initialize', { plugins })])
  expect([code, replies[0].error]).toEqual([1, expect.stringContaining('skipMcpDiscovery')])
})

test('a conversation that cannot be resumed gets a result', async ({ world }) => {
  const { code, results } = await pipe(world, [], [userMessage('go')], ['--resume', 'nonesuch'])
  expect(results).toMatchObject([{ is_error: true, errors: [expect.stringContaining('No conversation found')] }])
  expect(code).toBe(1)
})

test('the end of input leaves a background command time to finish', async ({ world }) => {
  const script = [bash('sleep 0.3; touch done', { run_in_background: true }), say('begun'), say('ended')]
  await pipe(world, script, [userMessage('go')], ['--allowedTools', 'Bash'])
  expect(world.exists('done')).toBe(true)
})

test('an interrupt can cancel the prompts that wait', async ({ world }) => {
  const model = await world.serve([bash('touch started; sleep 600')])
  const { stdout, code } = await world.exec([...FLAGS, '--allowedTools', 'Bash'], {
    env: model.env,
    async drive(child) {
      sendJson(child, userMessage('first'))
      await expect.poll(() => world.exists('started')).toBe(true)
      child.stdin.end(
        asLines([{ ...userMessage('second'), uuid: 'u2' }, request('stop', 'interrupt', { cancel_queued: true })]),
      )
    },
  })
  const ends = parseJsonLines(stdout).filter(({ type }) => type === 'result' || type === 'control_response')
  expect(ends).toMatchObject([{ response: { response: { still_queued: [], cancelled: ['u2'] } } }, { is_error: true }])
  expect(code).toBe(1)
})

test('initialize is answered before a hook or a server needs the host', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'until [ -e answered ] || [ ! -d .git ]; do sleep 0.02; done'))
  const frames: Json[] = []
  const child = world.spawn(FLAGS)
  onJson(child, (frame) => frames.push(frame))
  sendJson(
    child,
    request('init', 'initialize', { sdkMcpServers: ['own'], hooks: { SessionStart: [{ hookCallbackIds: ['h'] }] } }),
  )
  await expect
    .poll(() => frames.flatMap(({ request }) => request?.subtype ?? []).sort())
    .toEqual(['hook_callback', 'mcp_message'])
  world.files({ answered: '' })
  expect(frames[0].response).toMatchObject({ subtype: 'success', request_id: 'init' })
})

test.for([
  [{ hooks: { PreToolUze: [{ hookCallbackIds: ['h'] }] } }, 'PreToolUse'],
  [{ hooks: { PreToolUse: [{ matcher: 'Bash(rm *)', hookCallbackIds: ['h'] }] } }, 'never match'],
  [{ toolAliases: { Bash: 'mcp__box__sh' } }, 'toolAliases'],
] as const)('a guard that could not work stops the start: %j', async ([declaration, cause], { world }) => {
  const { code, replies, model } = await pipe(
    world,
    [],
    [request('init', 'initialize', declaration), userMessage('go')],
  )
  expect([code, replies[0].subtype, model.requests.length]).toEqual([1, 'error', 0])
  expect(replies[0].error).toMention(cause)
})

test('once the input has ended, a call that needs the host is refused', async ({ world }) => {
  const hooks = { PreToolUse: [{ hookCallbackIds: ['h'] }] }
  const args = ['--permission-prompt-tool', 'stdio', '--allowedTools', 'Bash']
  const { results } = await pipe(
    world,
    [bash('touch a')],
    [request('init', 'initialize', { hooks }), userMessage('go')],
    args,
  )
  expect([results[0].permission_denials.length, world.exists('a')]).toEqual([1, false])
})

test('a malformed answer denies the call', async ({ world }) => {
  const model = await world.serve([bash('touch a')])
  await world.exec([...FLAGS, '--permission-prompt-tool', 'stdio'], {
    env: model.env,
    drive(child) {
      sendJson(child, userMessage('go'))
      onJson(child, ({ type, request_id }) => {
        const response = { subtype: 'success', request_id, response: { behavior: 'Allow' } }
        if (type === 'control_request') sendJson(child, { type: 'control_response', response })
        if (type === 'result') child.stdin.end()
      })
    },
  })
  expect([model.results[0]?.error, world.exists('a')]).toEqual([true, false])
})

const SILENT_COMMAND = bash('echo $PPID $$ > pids; sleep 600')
const childrenArgs = (world: World) => [
  ...['--allowedTools', 'Bash', '--mcp-config'],
  JSON.stringify({ mcpServers: { s: mcpServer(`pidfile=${world.path('server')}`, 'linger=1') } }),
]
const survivors = (world: World) =>
  `${world.read('pids')} ${world.read('server')}`
    .trim()
    .split(/\s+/)
    .filter((pid) => isAlive(pid))

test('a host that closes its sockets ends the run and its children', async ({ world }) => {
  const model = await world.serve([SILENT_COMMAND])
  const child = world.spawn([...FLAGS, ...childrenArgs(world)], { env: model.env })
  sendJson(child, userMessage('go'))
  await expect.poll(() => world.exists('pids') && world.read('pids')).toMatch(/\n/)
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy()
  await expect.poll(() => survivors(world)).toEqual([])
})

test('a host that dies behind pipes ends the run and its children', async ({ world }) => {
  const model = await world.serve([SILENT_COMMAND])
  world.files({ prompt: JSON.stringify(userMessage('go')) })
  const host = 'mkfifo out; "$@" < prompt > out 2> /dev/null & exec 3< out; until [ -s pids ]; do sleep 0.02; done'
  await execIn(world, ['bash', '-c', host, 'host', process.execPath, BUILT_CLI, ...FLAGS, ...childrenArgs(world)], {
    env: model.env,
  })
  await expect.poll(() => survivors(world)).toEqual([])
})

test('lines are read alike however the bytes are cut', async () => {
  const lines = fc.array(
    fc.string({ unit: 'binary' }).map((text) => JSON.stringify(text)),
    { minLength: 1 },
  )
  const property = fc.asyncProperty(lines, fc.integer({ min: 1, max: 9 }), async (texts, size) => {
    const bytes = Buffer.from(texts.join('\n'))
    async function* chunks() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size)
    }
    expect(await collect(readLines(chunks()))).toEqual(texts)
  })
  await fc.assert(property, { seed: 1 })
})

test('a line is shortened in what tools returned, and never in what a host must judge', () => {
  const [long, tool_input] = ['x'.repeat(50_000), { content: 'y'.repeat(5000) }]
  const image = { type: 'image', source: { type: 'base64', data: long } }
  const input = { tool_input, tool_response: { text: long, lines: Array(20_000).fill('line'), content: [image] } }
  const line = lineOf({ request: { subtype: 'hook_callback', input } }, 10_000)
  expect(line.length).toBeLessThan(10_000)
  expect(JSON.parse(line).request.input).toMatchObject({ tool_input, tool_response: { content: [{ type: 'text' }] } })
})
