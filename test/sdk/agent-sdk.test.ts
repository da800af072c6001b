// The same programs on our SDK, and on the official one driving our command line. Only the import differs.

import { spawnSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { describe, vi } from 'vitest'
import * as z from 'zod'
import { until } from '../engine/transcripts.ts'
import {
  agent,
  bash,
  call,
  expect,
  httpError,
  type Json,
  markdown,
  mcpServer,
  say,
  test,
  userMessage,
  type World,
  write,
} from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { BUILT_CLI } from '../support/world.ts'
import {
  collect,
  hasOfficialSdks,
  nextMessage,
  nextResult,
  OFFICIAL,
  promptStream,
  ROOT,
  reins,
  serve,
} from './support.ts'

async function official(world: World): Promise<typeof reins> {
  // It does not wait for the program that it has closed, which may still write to the home folder.
  world.defer(() => until(() => !spawnSync('pgrep', ['-P', `${process.pid}`, '-f', BUILT_CLI]).stdout.length))
  vi.stubEnv('HOME', world.homeDir)
  vi.stubEnv('CLAUDE_CONFIG_DIR', world.homePath('.claude'))
  return import(createRequire(join(OFFICIAL, 'package.json')).resolve('@anthropic-ai/claude-agent-sdk'))
}

const SDKS = [
  { name: 'our SDK', load: async () => reins, isThere: true },
  { name: 'the official TypeScript SDK', load: official, isThere: hasOfficialSdks },
]

for (const { name, load, isThere } of SDKS)
  describe.skipIf(!isThere)(name, () => {
    async function start(world: World, ...script: Parameters<World['serve']>) {
      const sdk = await load(world)
      const { model, options } = await serve(world, script[0] ?? [], script[1])
      const query = (prompt: Json, extra?: Json) => {
        const running = sdk.query({ prompt, options: { ...options, pathToClaudeCodeExecutable: BUILT_CLI, ...extra } })
        world.defer(() => running.close())
        return running
      }
      return { sdk, model, query }
    }

    test('an answer streams, and the agent can read but not write', async ({ world }) => {
      world.files({ 'a.txt': 'CONTENT' })
      const { model, query } = await start(world, [bash('cat a.txt'), write('b.txt'), say('Done.')])
      const messages = await collect(query('go', { includePartialMessages: true, systemPrompt: 'BE_BRIEF' }))
      expect(messages[0]).toMatchObject({ type: 'system', subtype: 'init', cwd: world.dir })
      expect(messages.map(({ event }) => event?.delta?.text ?? '').join('')).toBe('Done.')
      expect(messages.at(-1)).toMatchObject({ result: 'Done.', permission_denials: [{ tool_name: 'Write' }] })
      expect(model.last).toMention('CONTENT', 'BE_BRIEF')
      expect(world.exists('b.txt')).toBe(false)
    })

    test('canUseTool denies, changes a call, grants for later, and denies by throwing', async ({ world }) => {
      const commands = ['touch a', 'touch b', 'mkdir c', 'mkdir d', 'touch e']
      const { model, query } = await start(world, [commands.map((command) => bash(command))])
      const rules = [{ toolName: 'Bash', ruleContent: 'mkdir *' }]
      const answers: Json[] = [
        { behavior: 'deny', message: 'NOT_THAT' },
        { behavior: 'allow', updatedInput: { command: 'touch changed' } },
        {
          behavior: 'allow',
          updatedPermissions: [{ type: 'addRules', behavior: 'allow', destination: 'session', rules }],
        },
      ]
      const asked: Json[] = []
      const canUseTool = async (_: string, { command }: Json, { toolUseID }: Json) => {
        asked.push([command, typeof toolUseID])
        return answers.shift() ?? Promise.reject(new Error('BROKEN'))
      }
      await collect(query('go', { canUseTool }))
      expect(asked).toEqual(['touch a', 'touch b', 'mkdir c', 'touch e'].map((command) => [command, 'string']))
      expect(world.sh('ls')).toBe('c\nchanged\nd\n')
      expect(model.last).toMention('NOT_THAT', 'BROKEN')
    })

    test('hooks add context, guard subagents too, and fail closed', async ({ world }) => {
      const { model, query } = await start(world, [bash('touch a'), agent('general-purpose', 'INNER'), write('c')], {
        routes: { INNER: [bash('touch b')] },
      })
      const output = (hookEventName: string, fields: Json) => async () => ({
        hookSpecificOutput: { hookEventName, ...fields },
      })
      const hooks = {
        SessionStart: [{ hooks: [output('SessionStart', { additionalContext: 'AT_START' })] }],
        PreToolUse: [
          {
            matcher: 'Bash',
            hooks: [output('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'GUARDED' })],
          },
          { matcher: 'Write', onFailure: 'block', hooks: [() => Promise.reject(new Error('BROKEN'))] },
        ],
      }
      await collect(query('go', { hooks, allowedTools: ['Bash', 'Write'] }))
      expect(world.sh('ls')).toBe('')
      expect(model.last).toMention('AT_START', 'GUARDED', 'BROKEN')
      expect(model.seen.INNER?.at(-1)?.text).toMention('GUARDED')
    })

    test('in-process tools run beside a real server, and check their input', async ({ world }) => {
      const add = (input: object) => call('mcp__calc__add', input)
      const script = [add({ a: 2, b: 3 }), add({ a: 'x' }), add({ a: 0, b: 0 }), call('mcp__s__echo', { text: 'hi' })]
      const { sdk, model, query } = await start(world, script)
      const adder = sdk.tool(
        'add',
        'Adds',
        { a: z.number().describe('THE_FIRST'), b: z.number() },
        async ({ a, b }) => {
          if (a === 0) throw new Error('NO_ZEROS')
          return { content: [{ type: 'text', text: `sum ${a + b}` }] }
        },
      )
      const mcpServers = { calc: sdk.createSdkMcpServer({ name: 'calc', tools: [adder] }), s: mcpServer() }
      await collect(query('go', { mcpServers, allowedTools: ['mcp__calc', 'mcp__s'] }))
      expect(model.results).toMatchObject([
        { text: 'sum 5', error: false },
        { error: true },
        { text: expect.stringContaining('NO_ZEROS'), error: true },
        { text: 'echo:hi' },
      ])
      expect(JSON.stringify(model.requests[0]?.body)).toMention('THE_FIRST')
    })

    test('an interrupt ends the command, and later turns have the new model and mode', async ({ world }) => {
      const { model, query } = await start(world, [bash('echo $$ > pid; sleep 600'), write('b'), say('Second.')])
      const prompts = promptStream()
      const running = query(prompts, { allowedTools: ['Bash'] })
      prompts.write(userMessage('FIRST'))
      await expect.poll(() => world.exists('pid') && world.read('pid')).toMatch(/\n/)
      await running.interrupt()
      expect(await nextResult(running)).toMatchObject({ subtype: 'error_during_execution' })
      await expect.poll(() => isAlive(world.read('pid'))).toBe(false)

      await expect(running.setPermissionMode('bypassPermissions')).rejects.toThrow('allowed at the start')
      await running.setPermissionMode('acceptEdits')
      await running.setModel('claude-haiku-4-5')
      prompts.end(userMessage('SECOND'))
      expect((await collect(running)).at(-1)).toMatchObject({ result: 'Second.' })
      expect(model.requests.at(-1)?.body.model).toBe('claude-haiku-4-5')
      expect(model.last).toMention('FIRST', 'SECOND')
      expect(world.exists('b')).toBe(true)
    })

    test('an interrupt withdraws an open question', async ({ world }) => {
      const { query } = await start(world, [bash('touch a')])
      let question: AbortSignal | undefined
      const canUseTool = (_: string, __: Json, { signal }: Json) => {
        question = signal
        return new Promise(() => {})
      }
      const prompts = promptStream()
      prompts.write(userMessage('go'))
      const running = query(prompts, { canUseTool })
      await expect.poll(() => question).toBeDefined()
      await running.interrupt()
      await nextResult(running)
      expect([question?.aborted, world.exists('a')]).toEqual([true, false])
    })

    test('prompts sent all at once can each ask for permission', async ({ world }) => {
      const { query } = await start(world, [bash('touch a'), say('one'), bash('touch b'), say('two')])
      const prompts = promptStream()
      prompts.write(userMessage('first'))
      prompts.end({ ...userMessage('second'), priority: 'later' })
      const messages = await collect(query(prompts, { canUseTool: async () => ({ behavior: 'allow' }) }))
      expect(messages.flatMap(({ result }) => result ?? [])).toEqual(['one', 'two'])
      expect(world.sh('ls')).toBe('a\nb\n')
    })

    test('a background agent is waited for, and can still ask', async ({ world }) => {
      const { model, query } = await start(world, [agent('helper', 'work', { run_in_background: true })], {
        routes: { HELPER_PROMPT: [bash('sleep 0.3'), bash('touch late'), say('HELPER_REPORT')] },
        fallback: say('ok'),
      })
      const agents = { helper: { description: 'Helps', prompt: 'HELPER_PROMPT' } }
      const prompts = promptStream().end(userMessage('go'))
      await collect(query(prompts, { agents, canUseTool: async () => ({ behavior: 'allow' }) }))
      expect(world.exists('late')).toBe(true)
      expect(model.last).toMention('HELPER_REPORT')
    })

    test('structured output, and then a resume', async ({ world }) => {
      const { model, query } = await start(world, [
        call('StructuredOutput', { n: 'x' }),
        call('StructuredOutput', { n: 4 }),
      ])
      const schema = { type: 'object', required: ['n'], properties: { n: { type: 'number' } } }
      const first = (await collect(query('FIRST', { outputFormat: { type: 'json_schema', schema } }))).at(-1)
      expect(first.structured_output).toEqual({ n: 4 })
      const second = (await collect(query('SECOND', { resume: first.session_id }))).at(-1)
      expect(second.session_id).toBe(first.session_id)
      expect(model.last).toMention('FIRST', 'SECOND')
    })

    test('files are rewound to before a prompt', async ({ world }) => {
      const { query } = await start(world, [say('one'), bash('echo new > a.txt'), say('two')])
      world.files({ 'a.txt': 'old' })
      const [prompts, uuid] = [promptStream(), crypto.randomUUID()]
      const running = query(prompts, { allowedTools: ['Bash'], enableFileCheckpointing: true })
      for (const prompt of [{ ...userMessage('look'), uuid }, userMessage('change')]) {
        prompts.write(prompt)
        await nextResult(running)
      }
      expect(await running.rewindFiles('unknown')).toMatchObject({ canRewind: false })
      expect(await running.rewindFiles(uuid, { dryRun: true })).toMatchObject({ filesChanged: [world.path('a.txt')] })
      expect(world.read('a.txt')).toBe('new\n')
      await running.rewindFiles(uuid)
      expect(world.read('a.txt')).toBe('old')
    })

    test('servers and settings change while it runs', async ({ world }) => {
      const { sdk, model, query } = await start(world, [call('mcp__late__ping'), bash('ls')])
      const prompts = promptStream()
      const running = query(prompts, { allowedTools: ['mcp__late'] })
      expect((await running.supportedCommands()).map(({ name }) => name)).toContain('compact')
      const ping = sdk.tool('ping', 'Pings', {}, async () => ({ content: [{ type: 'text', text: 'pong' }] }))
      const servers = {
        late: sdk.createSdkMcpServer({ name: 'late', tools: [ping] }),
        s: mcpServer(),
        bad: { command: 'false' },
      }
      const { added, errors } = await running.setMcpServers(servers)
      expect([added.toSorted(), Object.keys(errors)]).toEqual([['bad', 'late', 's'], ['bad']])
      await running.toggleMcpServer('s', false)
      await running.reconnectMcpServer('late')
      await expect(running.reconnectMcpServer('missing')).rejects.toThrow('missing')
      const statuses = Object.fromEntries((await running.mcpServerStatus()).map(({ name, status }) => [name, status]))
      expect(statuses).toEqual({ late: 'connected', s: 'disabled', bad: 'failed' })
      await running.applyFlagSettings({ permissions: { deny: ['Bash(ls)'] } })
      prompts.write(userMessage('go'))
      await nextResult(running)
      expect(model.results).toMatchObject([{ text: 'pong' }, { error: true }])
      expect((await running.getContextUsage()).totalTokens).toBeGreaterThan(0)
    })

    test("a server's question for the user reaches onElicitation", async ({ world }) => {
      const { model, query } = await start(world, [call('mcp__s__trigger-elicitation-request')])
      const s = { command: process.execPath, args: [join(ROOT, 'node_modules/.bin/mcp-server-everything'), 'stdio'] }
      const onElicitation = async ({ serverName }: Json) => ({
        action: 'accept',
        content: { name: `Ada of ${serverName}` },
      })
      await collect(query('go', { mcpServers: { s }, allowedTools: ['mcp__s'], onElicitation }))
      expect(model.results[0]?.text).toMention('Ada of s')
    })

    test('an urgent prompt interrupts, and a background command can be stopped', async ({ world }) => {
      const script = [bash('sleep 600', { run_in_background: true }), bash('touch started; sleep 600'), say('Urgent.')]
      const { query } = await start(world, script)
      const prompts = promptStream()
      const running = query(prompts, { allowedTools: ['Bash'] })
      prompts.write(userMessage('go'))
      const { task_id } = await nextMessage(running, ({ subtype }) => subtype === 'task_started')
      await expect.poll(() => world.exists('started')).toBe(true)
      prompts.write({ ...userMessage('now this'), priority: 'now' })
      expect([await nextResult(running), await nextResult(running)]).toMatchObject([
        { terminal_reason: 'aborted_tools' },
        { result: 'Urgent.' },
      ])
      await running.stopTask(task_id)
      expect(await nextMessage(running, ({ subtype }) => subtype === 'task_notification')).toMatchObject({
        task_id,
        status: 'stopped',
      })
    })

    test('readFile gives only what the model could read unasked', async ({ world }) => {
      world.files({ 'a.txt': 'hello', '.env': 'secret' })
      world.home({ 'outside.txt': 'private' })
      world.sh('ln -s .env link')
      world.settings({ permissions: { deny: ['Read(.env)'] } })
      const running = (await start(world)).query(promptStream())
      expect(await running.readFile('a.txt')).toEqual({ contents: 'hello', absPath: world.path('a.txt') })
      expect(await running.readFile('a.txt', { maxBytes: 3, encoding: 'base64' })).toMatchObject({
        contents: btoa('hel'),
        truncated: true,
      })
      for (const path of ['.env', 'link', '~/outside.txt', 'missing', '.claude'])
        expect(await running.readFile(path)).toBeNull()
    })

    test('a background command that is nearly done may finish', async ({ world }) => {
      const late = bash('sleep 0.5; touch late', { run_in_background: true })
      const { query } = await start(world, [late], { fallback: say('done') })
      await collect(query('go', { allowedTools: ['Bash'] }))
      expect(world.exists('late')).toBe(true)
    })

    test('only the listed skills are offered', async ({ world }) => {
      for (const skill of ['wanted', 'other'])
        world.files({ [`.claude/skills/${skill}/SKILL.md`]: markdown({ description: `ABOUT_${skill}` }, 'Steps.') })
      const { model, query } = await start(world)
      await collect(query('go', { skills: ['wanted'] }))
      expect(model.first).toMention('ABOUT_wanted')
      expect(model.first).not.toMention('ABOUT_other')
    })

    test('a failed result is yielded and then thrown, and a failed start names its cause', async ({ world }) => {
      const { query } = await start(world, [httpError(401)])
      const running = query('go')
      expect(await nextResult(running)).toMatchObject({ is_error: true, api_error_status: 401 })
      await expect(running.next()).rejects.toThrow('ANTHROPIC_API_KEY')
      await expect(collect(query('go', { agent: 'nobody' }))).rejects.toThrow('nobody')
    })

    test('an abort ends the run and its children', async ({ world }) => {
      const { sdk, query } = await start(world, [bash('echo $$ > pid; sleep 600')])
      const abortController = new AbortController()
      const reading = collect(query('go', { abortController, allowedTools: ['Bash'] }))
      await expect.poll(() => world.exists('pid') && world.read('pid')).toMatch(/\n/)
      abortController.abort()
      await expect(reading).rejects.toBeInstanceOf(sdk.AbortError)
      await expect.poll(() => isAlive(world.read('pid'))).toBe(false)
    })
  })

test.skipIf(!hasOfficialSdks)('the official SDK may send its settings in initialize', async ({ world }) => {
  const { model, options } = await serve(world, [
    bash('ls'),
    bash('pwd'),
    bash('whoami'),
    bash('cat ../home/.gitconfig'),
  ])
  const deliveries = ['settings', 'managedSettings', 'disallowedTools', 'additionalDirectories'].map((name) => [
    `${name}Delivery`,
    'initialize',
  ])
  const given = {
    settings: { permissions: { deny: ['Bash(ls)'] } },
    managedSettings: { permissions: { deny: ['Bash(pwd)'] } },
    disallowedTools: ['Bash(whoami)'],
    additionalDirectories: [world.homeDir],
    pathToClaudeCodeExecutable: BUILT_CLI,
  }
  const { query } = await official(world)
  await collect(query({ prompt: 'go', options: { ...options, ...given, ...Object.fromEntries(deliveries) } }))
  expect(model.results.map((result) => result?.error)).toEqual([true, true, true, false])
})

test.skipIf(!hasOfficialSdks)(
  'the official SDK may register every event that it knows, and register again',
  async ({ world }) => {
    const { options } = await serve(world, [])
    const { query, HOOK_EVENTS }: Json = await official(world)
    const fired: string[] = []
    const note = async ({ hook_event_name }: Json) => ({ systemMessage: `${fired.push(hook_event_name)}` })
    const hooks = Object.fromEntries(HOOK_EVENTS.map((event: string) => [event, [{ hooks: [note] }]]))
    const prompts = promptStream()
    const running = query({ prompt: prompts, options: { ...options, hooks, pathToClaudeCodeExecutable: BUILT_CLI } })
    await running.initializationResult()
    await running.reinitialize()
    prompts.end(userMessage('go'))
    expect(JSON.stringify(await collect(running))).toMention('so its hooks never run')
    expect(fired.filter((event) => /^(UserPromptSubmit|Stop)$/.test(event))).toEqual(['UserPromptSubmit', 'Stop'])
  },
)
