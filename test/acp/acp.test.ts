import { pathToFileURL } from 'node:url'
import {
  bash,
  call,
  edit,
  expect,
  hook,
  httpError,
  mcpServer,
  parseJsonLines,
  read,
  say,
  stall,
  test,
  think,
  together,
  write,
} from '../support/index.ts'
import { isAlive } from '../support/machine.ts'
import { startEditor } from './editor.ts'

test('streams thoughts, text, a plan and calls, and asks before an edit with its diff', async ({ world }) => {
  world.files({ 'a.txt': 'one\ntwo\n' })
  const todos = [{ content: 'Translate', status: 'in_progress', activeForm: 'Translating' }]
  const editor = await startEditor(world, [
    together(think('Let me look.'), call('TodoWrite', { todos }), read('a.txt')),
    edit('a.txt', 'two', 'deux'),
    write('b.txt', 'new\n'),
    say('Translated.'),
  ])
  editor.answers.push('Allow, and accept all edits')
  expect(await (await editor.open()).prompt('Translate it')).toEqual({ stopReason: 'end_turn' })

  const diff = { type: 'diff', path: world.path('a.txt'), oldText: 'one\ntwo\n', newText: 'one\ndeux\n' }
  expect(editor.questions.map(({ toolCall }) => toolCall.content?.[0])).toEqual([diff])
  expect(editor.ofKind('tool_call').map(({ kind }) => kind)).toEqual(['think', 'read', 'edit', 'edit'])
  expect(editor.ofKind('tool_call_update').slice(2)).toMatchObject([
    { status: 'completed', content: [diff] },
    { status: 'completed', content: [{ type: 'diff', path: world.path('b.txt'), oldText: null, newText: 'new\n' }] },
  ])
  expect(editor.ofKind('plan')).toMatchObject([{ entries: [{ content: 'Translate', status: 'in_progress' }] }])
  expect(editor.ofKind('current_mode_update').at(-1)?.currentModeId).toBe('acceptEdits')
  expect([editor.said('agent_thought_chunk'), editor.said()]).toEqual(['Let me look.', 'Translated.'])
  expect(world.read('a.txt')).toBe('one\ndeux\n')
})

test('a refusal, a deny rule and a hook each stop a call', async ({ world }) => {
  world.settings({ permissions: { deny: ['Bash(rm *)'] }, ...hook('PreToolUse', 'Write', 'echo no >&2; exit 2') })
  const long = `touch a.txt # ${'padding '.repeat(50)}\ntouch b.txt`
  const editor = await startEditor(world, [
    bash(`${long}\u202E`),
    bash('rm -r .claude'),
    write('a.txt'),
    call('Nonesuch'),
  ])
  editor.answers.push('Refuse')
  await (await editor.open()).prompt('go')
  expect(editor.questions).toHaveLength(1)
  expect(editor.questions[0].toolCall.content?.[0].content.text).toMention(`${long}\\u{202e}`)
  expect(editor.ofKind('tool_call')).toHaveLength(4)
  expect(editor.ofKind('tool_call_update').map(({ status }) => status)).toEqual(Array(4).fill('failed'))
  expect([world.exists('a.txt'), world.exists('.claude')]).toEqual([false, true])
})

test('plan mode holds until the plan is approved, and bypass is not on offer', async ({ world }) => {
  const question = { question: 'Which?', header: 'Choice', options: [{ label: 'Red' }, { label: 'Teal' }] }
  const editor = await startEditor(world, [
    write('early.txt'),
    call('AskUserQuestion', { questions: [question] }),
    call('ExitPlanMode', { plan: 'Write a file' }),
    write('late.txt'),
  ])
  const { sessionId, modes, prompt } = await editor.open()
  const setMode = (modeId: string) => editor.agent.request('session/set_mode', { sessionId, modeId })
  expect(modes?.availableModes.map(({ id }) => id)).toEqual(['default', 'acceptEdits', 'plan', 'dontAsk'])
  await expect(setMode('bypassPermissions')).rejects.toThrow('not on offer')
  await setMode('plan')
  editor.answers.push('Teal', 'Go ahead, and accept')
  await prompt('go')
  expect(editor.model.results[1]?.text).toMention('→ Teal')
  expect([world.exists('early.txt'), world.exists('late.txt')]).toEqual([false, true])
})

test("lists and runs commands, the team's and the built-in ones", async ({ world }) => {
  world.files({ '.claude/commands/greet.md': '---\nargument-hint: name\n---\nGREET $ARGUMENTS' })
  const editor = await startEditor(world)
  const { prompt } = await editor.open()
  await expect
    .poll(() => editor.ofKind('available_commands_update')[0]?.availableCommands)
    .toContainEqual(expect.objectContaining({ name: 'greet', input: { hint: 'name' } }))
  await prompt('/greet Ada')
  expect(editor.model.first).toMention('GREET Ada')
  await prompt('/cost')
  expect(editor.said()).toMention('Total cost')
  await expect(prompt('/effort vast')).rejects.toThrow('Choose from')
  await expect(prompt('/clear')).rejects.toThrow('new session')
})

test('cancel ends a reply or an open question, and the session goes on', async ({ world }) => {
  const editor = await startEditor(world, [stall(say('never ends')), write('a.txt'), say('Still here.')])
  const { sessionId, prompt } = await editor.open()
  for (const isWaiting of [() => editor.model.requests.length, () => editor.questions.length]) {
    const turn = prompt('go')
    await expect.poll(isWaiting).toBe(1)
    await expect(prompt('meanwhile')).rejects.toThrow('still running')
    await editor.agent.notify('session/cancel', { sessionId })
    expect(await turn).toEqual({ stopReason: 'cancelled' })
  }
  expect(await prompt('again')).toEqual({ stopReason: 'end_turn' })
  expect(world.exists('a.txt')).toBe(false)
})

test('another process lists a session, replays it and goes on', async ({ world }) => {
  const first = await startEditor(
    world,
    [write('a.txt', 'text'), say('Written.')],
    ['--permission-mode', 'acceptEdits'],
  )
  const { sessionId, prompt } = await first.open()
  await prompt('Write a file')
  await first.hangUp()

  const editor = await startEditor(world)
  const { sessions } = await editor.agent.request('session/list', { cwd: world.dir })
  expect(sessions).toMatchObject([{ sessionId, title: 'Write a file' }])
  await editor.agent.request('session/load', { ...editor.place, sessionId })
  expect(editor.updates.slice(0, 4)).toMatchObject([
    { sessionUpdate: 'user_message_chunk', content: { text: 'Write a file' } },
    { sessionUpdate: 'tool_call', kind: 'edit', locations: [{ path: world.path('a.txt') }] },
    { sessionUpdate: 'tool_call_update', content: [{ type: 'diff', path: world.path('a.txt'), newText: 'text' }] },
    { sessionUpdate: 'agent_message_chunk', content: { text: 'Written.' } },
  ])
  await editor.promptIn(sessionId, 'And now?')
  expect(editor.model.first).toMention('Written.', 'And now?')
  await editor.agent.request('session/close', { sessionId })
  await expect(editor.promptIn(sessionId, 'hi')).rejects.toThrow('is open')
})

test('a resumed session keeps its conversation, and replays none of it', async ({ world }) => {
  const editor = await startEditor(world, [say('Noted.'), say('Still here.')])
  const { sessionId, prompt } = await editor.open()
  await prompt('Remember this')
  editor.updates.length = 0
  const resume = (id: string) => editor.agent.request('session/resume', { ...editor.place, sessionId: id })
  await expect(resume(crypto.randomUUID())).rejects.toThrow('No conversation found')
  expect(await resume(sessionId)).toMatchObject({ modes: { currentModeId: 'default' } })
  await prompt('And now?')
  expect(editor.model.last).toMention('Remember this', 'Noted.')
  expect([editor.said('user_message_chunk'), editor.said()]).toEqual(['', 'Still here.'])
})

test('links and embedded files reach the model, unless a rule forbids', async ({ world }) => {
  world.files({ 'my notes.txt': 'LINKED', '.env': 'SECRET' })
  world.settings({ permissions: { deny: ['Read(.env)'] } })
  const uri = (name: string) => pathToFileURL(world.path(name)).href
  const link = (name: string) => ({ type: 'resource_link', name, uri: uri(name) })
  const embedded = (name: string, text: string) => ({ type: 'resource', resource: { uri: uri(name), text } })
  const editor = await startEditor(world)
  const { prompt } = await editor.open()
  await expect(prompt('See', embedded('.env', 'SECRET'))).rejects.toThrow('permission rule')
  await expect(prompt({ type: 'image', mimeType: 'image/tiff', data: '' })).rejects.toThrow('not image/tiff')
  await prompt('See', link('my notes.txt'), link('.env'), embedded('draft.txt', '/UNSAVED'))
  expect(editor.model.first).toMention('LINKED', '/UNSAVED')
  expect(editor.model.first).not.toMention('SECRET')
})

test("a project's hooks wait for trust, which is asked for at the first prompt", async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.settings(hook('SessionStart', '', 'touch started'))
  const editor = await startEditor(world)
  const { sessionId, prompt } = await editor.open()
  editor.answers.push('No', 'Yes')
  await expect(prompt('go')).rejects.toThrow('not trusted')
  expect(JSON.stringify(editor.questions[0])).toMention('touch started', sessionId)
  expect(world.exists('started')).toBe(false)
  await prompt('go')
  expect(world.exists('started')).toBe(true)
})

test('failures and limits are told in the protocol’s terms', async ({ world }) => {
  const editor = await startEditor(world, [httpError(401), bash('ls')], ['--max-turns', '1'])
  await expect(editor.open({ cwd: 'project' })).rejects.toThrow('full path')
  await expect(editor.agent.request('session/load', { ...editor.place, sessionId: '../a.jsonl' })).rejects.toThrow('id')
  const { prompt } = await editor.open()
  await expect(prompt('go')).rejects.toThrow('ANTHROPIC_API_KEY')
  expect(await prompt('go')).toEqual({ stopReason: 'max_turn_requests' })
})

test('a malformed line gets an error, and the next one an answer', async ({ world }) => {
  const request = (id: number, method: string, params: object) => JSON.stringify({ jsonrpc: '2.0', id, method, params })
  const lines = [
    '{oops',
    request(3, 'initialize', { protocolVersion: 1 }),
    request(1, 'nonesuch', {}),
    request(2, 'session/new', {}),
  ]
  const drive = (child) => {
    child.stdin.write(`${lines.join('\r\n')}\n`)
    child.stdout.on('data', () => world.lastExit?.stdout.match(/\n/g)?.length === 4 && child.stdin.end())
  }
  const { code, stdout } = await world.exec(['acp'], { drive })
  const codes = Object.fromEntries(parseJsonLines(stdout).map(({ id, error }) => [id, error?.code]))
  expect(codes).toEqual({ null: -32700, 1: -32601, 2: -32602, 3: undefined })
  expect(code).toBe(0)
})

test("the editor's servers work, and end with the running command when it goes away", async ({ world }) => {
  const script = [call('mcp__extra__env', { text: 'COLOUR' }), bash('echo $$ > shell.pid; exec sleep 300')]
  const editor = await startEditor(world, script, ['--allowedTools', 'mcp__extra,Bash'])
  const server = mcpServer(`pidfile=${world.path('server.pid')}`, 'linger=1')
  const { prompt } = await editor.open({
    mcpServers: [{ name: 'extra', ...server, env: [{ name: 'COLOUR', value: 'teal' }] }],
  })
  prompt('go').catch(() => {})
  await expect.poll(() => world.exists('shell.pid') && world.read('shell.pid')).toMatch(/\d/)
  expect(editor.model.results[0]?.text).toBe('env:teal')
  expect(await editor.hangUp()).toEqual([0, null])
  const pids = `${world.read('shell.pid')} ${world.read('server.pid')}`.trim().split(/\s+/)
  await expect.poll(() => pids.filter(isAlive)).toEqual([])
})
