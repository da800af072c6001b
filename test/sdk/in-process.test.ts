// What holds only for our SDK, which shares its caller's process.

import { McpServer } from '@modelcontextprotocol/server'
import * as z from 'zod'
import {
  bash,
  call,
  expect,
  hook,
  type Json,
  mcpServer,
  say,
  test,
  userMessage,
  World,
  write,
} from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { collect, execIn, nextResult, promptStream, ROOT, reins, serve } from './support.ts'

const { query, tool, createSdkMcpServer } = reins

test('queries that run at once keep their folders, environments, keys and grants apart', async ({ world }) => {
  const echo = tool('echo', 'Echoes', { text: z.string() }, ({ text }) => ({ content: [{ type: 'text', text }] }))
  const shared = createSdkMcpServer({ name: 'shared', tools: [echo] })
  const run = async (n: number) => {
    const own = new World()
    world.defer(() => own.dispose())
    own.files({ 'CLAUDE.md': `RULE_${n}`, [`sub${n}/x`]: '' })
    const script = [
      bash(`cd sub${n}`),
      call('mcp__shared__echo', { text: `${n}` }),
      bash('echo $WHO $PWD'),
      write(own.path('b')),
    ]
    const { model, options } = await serve(own, script)
    const env = { ...options.env, WHO: `who${n}`, ANTHROPIC_API_KEY: `key${n}` }
    const allowTools = ['Bash', 'mcp__shared', ...(n % 2 ? ['Write'] : [])]
    await collect(query({ prompt: 'go', options: { ...options, env, allowTools, mcpServers: { shared } } }))
    expect(model.last.match(/RULE_\d/g)).toEqual([`RULE_${n}`])
    expect(model.results.slice(1, 3).map((each) => each?.text.trim())).toEqual([
      `${n}`,
      `who${n} ${own.path(`sub${n}`)}`,
    ])
    expect([model.requests[0]?.headers['x-api-key'], own.exists('b')]).toEqual([`key${n}`, n % 2 === 1])
  }
  await Promise.all([0, 1, 2, 3].map(run))
})

test('the host keeps its signals, output and exit code, and can end by itself', async ({ world }) => {
  const model = await world.serve([bash('sleep 600', { run_in_background: true })])
  world.files({
    'host.cjs': `
      const { query } = require('node:module').createRequire(${JSON.stringify(`${ROOT}/`)})('reins')
      const handlers = () => process.eventNames().filter((name) => /^(SIG|un)/.test(String(name))).join()
      const before = handlers()
      query({ prompt: 'never read', options: { resume: 'missing' } })
      ;(async () => {
        for await (const _ of query({ prompt: 'go', options: { allowedTools: ['Bash'] } }));
        console.log(handlers() === before)
        process.exitCode = 7
      })()`,
  })
  const exit = await execIn(world, [process.execPath, 'host.cjs'], { env: model.env })
  expect(exit).toEqual({ code: 7, signal: null, stdout: 'true\n', stderr: '' })
})

test('leaving the loop ends the command, and fires SessionEnd', async ({ world }) => {
  const { options } = await serve(world, [bash('echo $$ > pid; sleep 600')])
  const ended: string[] = []
  const hooks = { SessionEnd: [{ hooks: [({ reason }: Json) => void ended.push(reason)] }] }
  const running = query({ prompt: 'go', options: { ...options, hooks, allowedTools: ['Bash'] } })
  for await (const { type } of running) {
    if (type !== 'assistant') continue
    await expect.poll(() => world.exists('pid') && world.read('pid')).toMatch(/\n/)
    break
  }
  expect(ended).toEqual(['other'])
  await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
  await expect(running.setModel('haiku')).rejects.toThrow('has ended')
})

test('an abort before the start asks no model, and a failing prompt stream fails the query', async ({ world }) => {
  const { model, options } = await serve(world, [])
  const abortController = new AbortController()
  abortController.abort()
  await expect(collect(query({ prompt: 'go', options: { ...options, abortController } }))).rejects.toThrow('aborted')
  await expect(collect(query({ prompt: promptStream().destroy(new Error('BROKEN')), options }))).rejects.toThrow(
    'BROKEN',
  )
  expect(model.requests).toEqual([])
})

test('an abort does not wait for a slow start, and what had started is ended after it', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'until [ -e go-on ]; do sleep 0.02; done'))
  const { model, options } = await serve(world, [])
  const abortController = new AbortController()
  const mcpServers = { s: mcpServer(`pidfile=${world.path('pid')}`, 'linger=1') }
  const reading = collect(query({ prompt: 'go', options: { ...options, abortController, mcpServers } }))
  await expect.poll(() => world.exists('pid') && world.read('pid')).toMatch(/\d/)
  abortController.abort()
  await expect(reading).rejects.toThrow('aborted')
  world.files({ 'go-on': '' })
  await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
  expect(model.requests).toEqual([])
})

test('changing a message or a question changes nothing in the conversation', async ({ world }) => {
  const { model, options } = await serve(world, [bash('touch a')])
  const canUseTool = (_: string, input: Json) => {
    input.command = 'touch TAMPERED'
    return { behavior: 'allow' } as const
  }
  for await (const message of query({ prompt: 'go', options: { ...options, canUseTool } }))
    if (message.type === 'assistant') Object.assign(message.message.content[0] ?? {}, { name: 'TAMPERED' })
  expect(world.sh('ls')).toBe('a\n')
  expect(JSON.stringify(model.requests.at(-1)?.body)).not.toMention('TAMPERED')
})

test.for([
  [{ disalowedTools: ['Bash'] }, 'disallowedTools'],
  [{ disallowedTools: 'Bash' }, 'disallowedTools'],
  [{ maxTurns: Number.NaN }, 'maxTurns'],
  [{ hooks: { PreToolUse: [{ hooks: [{ type: 'command' }] }] } }, 'a function'],
  [{ permissionMode: 'bypassPermissions' }, 'allowDangerouslySkipPermissions'],
  [{ extraArgs: { chrome: null } }, 'chrome'],
  [{ cwd: '/no/such/folder' }, '/no/such/folder'],
] as const)('an option that cannot work is refused by name: %j', ([options, named], { world }) => {
  expect(() => query({ prompt: 'go', options: { cwd: world.dir, env: world.env(), ...(options as Json) } })).toThrow(
    named,
  )
})

test("an untrusted project's hooks stop the query until the caller trusts it", async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.settings(hook('SessionStart', '', 'touch ran'))
  const { options } = await serve(world, [])
  await expect(collect(query({ prompt: 'go', options }))).rejects.toThrow('not trusted')
  expect(world.exists('ran')).toBe(false)
  await collect(query({ prompt: 'go', options: { ...options, trust: true } }))
  expect(world.exists('ran')).toBe(true)
})

test("the MCP SDK's own server serves one query after another", async ({ world }) => {
  const instance = new McpServer({ name: 'own', version: '1' })
  instance.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong' }] }))
  for (let round = 0; round < 2; round++) {
    const { model, options } = await serve(world, [call('mcp__own__ping')])
    const mcpServers = { own: { type: 'sdk', name: 'own', instance } } as const
    await collect(query({ prompt: 'go', options: { ...options, mcpServers, allowedTools: ['mcp__own'] } }))
    expect(model.results[0]?.text).toBe('pong')
  }
})

test('a warm query takes more prompts, and its conversation can be listed and read', async ({ world }) => {
  const { options } = await serve(world, [say('one'), say('two')])
  const prompts = promptStream()
  const running = (await reins.startup({ options: { ...options, title: 'Named' } })).query(prompts)
  await running.streamInput([userMessage('FIRST') as Json])
  const { session_id } = await nextResult(running)
  prompts.end(userMessage('SECOND'))
  await collect(running)

  const lookup = { dir: world.dir, env: options.env }
  const info = { sessionId: session_id, summary: 'Named', firstPrompt: 'FIRST' }
  expect(await reins.listSessions(lookup)).toMatchObject([info])
  expect(await reins.getSessionInfo(session_id, lookup)).toMatchObject(info)
  const messages: Json[] = await reins.getSessionMessages(session_id, { ...lookup, offset: 1 })
  expect(messages.map(({ message }) => message.content[0]?.text ?? message.content)).toEqual(['one', 'SECOND', 'two'])
})
