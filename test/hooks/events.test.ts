import {
  agent,
  bash,
  expect,
  fromEvent,
  hook,
  hooks,
  httpError,
  markdown,
  parseJsonLines,
  printJson,
  read,
  say,
  test,
  type World,
  write,
} from '../support/index.ts'

const ALL = { allow: 'Bash,Write' }
const record = (...events: string[]) =>
  hooks(...events.map((event) => hook(event, '', `cat >> ${event}.jsonl; echo >> ${event}.jsonl`)))
const seen = (world: World, event: string) => parseJsonLines(world.read(`${event}.jsonl`).replace(/\n+/g, '\n'))
const specific = (hookEventName: string, fields: object) =>
  printJson({ hookSpecificOutput: { hookEventName, ...fields } })

test('each event of a run carries its own fields and the common ones', async ({ world }) => {
  const toolCall = { tool_name: 'Bash', tool_use_id: expect.any(String), permission_mode: 'default' }
  const subagent = { agent_type: 'Explore', agent_id: expect.any(String) }
  const expected = {
    Setup: { trigger: 'init' },
    SessionStart: { source: 'startup' },
    InstructionsLoaded: { file_path: world.path('CLAUDE.md'), memory_type: 'Project', load_reason: 'session_start' },
    UserPromptExpansion: {
      expansion_type: 'slash_command',
      command_name: 'work',
      command_args: 'now',
      prompt: '/work now',
    },
    UserPromptSubmit: { prompt: '/work now' },
    PreToolUse: { ...toolCall, tool_input: { command: 'echo hi' } },
    PostToolUse: { ...toolCall, tool_response: { stderr: '', interrupted: false }, duration_ms: expect.any(Number) },
    PostToolUseFailure: { ...toolCall, error: expect.stringMatching(/^Exit code 4/) },
    PostToolBatch: { tool_calls: [{ tool_name: 'Bash', tool_response: expect.stringContaining('hi') }] },
    PermissionRequest: { tool_name: 'Write', tool_input: { file_path: world.path('a') } },
    SubagentStart: subagent,
    SubagentStop: {
      ...subagent,
      stop_hook_active: false,
      last_assistant_message: 'found',
      agent_transcript_path: expect.any(String),
    },
    CwdChanged: { old_cwd: world.dir, new_cwd: world.path('sub') },
    MessageDisplay: { delta: 'done', final: true },
    Stop: { stop_hook_active: false, last_assistant_message: 'done', background_tasks: [], cwd: world.path('sub') },
    SessionEnd: { reason: 'other' },
  }
  world.files({ 'CLAUDE.md': 'Notes', 'sub/x': '', '.claude/commands/work.md': 'Work $ARGUMENTS' })
  world.settings(record(...Object.keys(expected)))
  const script = [bash('echo hi'), bash('exit 4'), write('a'), agent('Explore', 'SUB_TASK'), bash('cd sub')]
  const run = await world.run(script, {
    prompt: '/work now',
    allow: 'Bash',
    args: ['--init'],
    routes: { SUB_TASK: [say('found')] },
  })
  const common = { session_id: run.result.session_id, transcript_path: expect.any(String), cwd: expect.any(String) }
  for (const [event, fields] of Object.entries(expected))
    expect.soft(seen(world, event)[0], event).toMatchObject({ ...common, hook_event_name: event, ...fields })
})

test('resuming, compacting and a failed request have events too', async ({ world }) => {
  world.settings(record('SessionStart', 'PreCompact', 'PostCompact', 'StopFailure'))
  await world.run([bash('echo 1')])
  await world.run([say('THE_SUMMARY')], { prompt: '/compact keep it', args: ['--continue'] })
  await world.run([httpError(401)], { args: ['--continue'] })
  expect(seen(world, 'SessionStart').map(({ source }) => source)).toEqual(['startup', 'resume', 'compact', 'resume'])
  expect(seen(world, 'PreCompact')).toMatchObject([{ trigger: 'manual', custom_instructions: 'keep it' }])
  expect(seen(world, 'PostCompact')).toMatchObject([{ compact_summary: expect.stringContaining('THE_SUMMARY') }])
  expect(seen(world, 'StopFailure')).toMatchObject([{ error: 'authentication_failed' }])
})

test('a Stop hook finds the last answer in the transcript', async ({ world }) => {
  world.settings(hook('Stop', '', `${fromEvent('fs.readFileSync(event.transcript_path, "utf8")')} > copy`))
  await world.run([say('LAST_WORDS')])
  expect(world.read('copy')).toMention('LAST_WORDS')
})

test('a watched file fires FileChanged, and one hook cannot overwrite the variables of another', async ({ world }) => {
  world.settings(
    hooks(
      hook('SessionStart', '', 'echo "export FIRST=one" > "$CLAUDE_ENV_FILE"'),
      hook('FileChanged', 'tool.conf', 'echo "export SECOND=two" > "$CLAUDE_ENV_FILE"; cat > event.json'),
    ),
  )
  const wait = bash('touch tool.conf; until [ -s event.json ]; do sleep 0.1; done; sleep 0.5')
  const run = await world.run([wait, bash('echo $FIRST-$SECOND')], ALL)
  expect(world.json('event.json')).toMatchObject({ file_path: world.path('tool.conf'), event: 'add' })
  expect(run.results[1].text).toMention('one-two')
})

test('a hook added during the run applies at once, unless ConfigChange refuses it', async ({ world }) => {
  const guard = hook('PreToolUse', 'Write', 'exit 2')
  const change = (settings: object) => () => {
    world.settings(settings)
    return bash('true')
  }
  await world.run([change(guard), write('a')], ALL)
  world.settings(hooks(guard, hook('ConfigChange', 'project_settings', 'exit 2')))
  await world.run([change({}), write('b')], ALL)
  expect(['a', 'b'].filter(world.exists)).toEqual([])
})

test('updatedToolOutput replaces what the model reads', async ({ world }) => {
  const updatedToolOutput = { stdout: 'REDACTED', stderr: '', interrupted: false, isImage: false }
  world.settings(hook('PostToolUse', 'Bash', specific('PostToolUse', { updatedToolOutput })))
  const run = await world.run([bash('echo SEC""RET')], ALL)
  expect(run.results[0].text).toMention('REDACTED')
  expect(run.last).not.toMention('SECRET')
})

test('long context goes to a file that the model can read', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'seq 1 5000'))
  const run = await world.run([
    ({ text }) => read(/output is in (\S+)\]/.exec(text)?.[1] ?? '', { offset: 2500, limit: 1 }),
  ])
  expect(run.first).not.toMention('\n2500\n')
  expect(run.results[0].text).toMention('2500')
})

test('JSON that is not hook output stays in the context', async ({ world }) => {
  world.settings(hook('SessionStart', '', `echo Package:; echo '{"name": "widget"}'`))
  expect((await world.run()).first).toMention('Package:\n{"name": "widget"}')
})

test('async hooks report on a later turn, and end with the run', async ({ world }) => {
  world.settings(
    hooks(
      hook('PostToolUse', 'Write', `${specific('PostToolUse', { additionalContext: 'LATE_NOTE' })}; touch one`, {
        async: true,
      }),
      hook('PostToolUse', 'Write', 'echo TESTS_BROKE >&2; touch two; exit 2', { asyncRewake: true }),
      hook('PostToolUse', 'Write', 'sleep 600', { async: true }),
    ),
  )
  const run = await world.run([write('a'), bash('until [ -e one -a -e two ]; do sleep 0.1; done; sleep 0.5')], {
    ...ALL,
    fallback: say('done'),
  })
  expect(run.last).toMention('LATE_NOTE', 'TESTS_BROKE')
  expect(run.code).toBe(0)
})

test('a handler runs once though two matchers fit, and a systemMessage is for the user alone', async ({ world }) => {
  const command = `echo x >> log; ${printJson({ systemMessage: 'FOR_THE_USER' })}`
  world.settings(hooks(hook('PreToolUse', 'Bash', command), hook('PreToolUse', 'Ba.*', command)))
  const run = await world.run([bash('true')], ALL)
  expect(world.read('log')).toBe('x\n')
  expect(run.stdout + run.stderr).toMention('FOR_THE_USER')
  expect(run.last).not.toMention('FOR_THE_USER')
})

test('exit 2 on an event that cannot be blocked is shown, and the run goes on', async ({ world }) => {
  world.settings(hook('SessionStart', '', 'echo NO_START >&2; exit 2'))
  const run = await world.run()
  expect(run.result.result).toBe('done')
  expect(run.stderr).toMention('NO_START', 'cannot be blocked')
})

test('a prompt hook keeps the agent working until its condition holds', async ({ world }) => {
  world.settings({ hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'JUDGE_THIS' }] }] } })
  const rulings = [say('```json\n{"ok": false, "reason": "ADD_TESTS"}\n```'), say('{"ok": true}')]
  const run = await world.run([say('early')], { routes: { JUDGE_THIS: rulings } })
  expect(run.seen.JUDGE_THIS[0].text).toMention('"last_assistant_message":"early"')
  expect(run.last).toMention('ADD_TESTS')
})

test.for([
  ['the project', '.claude/skills/safe/SKILL.md', '/safe', []],
  ['a plugin', 'kit/skills/safe/SKILL.md', '/kit:safe', ['--plugin-dir', 'kit']],
] as const)('the hooks of a skill in %s run, and `once` only once', async ([, file, prompt, args], { world }) => {
  const settings = hooks(
    hook('PreToolUse', 'Bash', 'echo x >> always'),
    hook('PreToolUse', 'Bash', 'echo x >> once', { once: true }),
  )
  world.files({ [file]: markdown({ description: 'd', hooks: JSON.stringify(settings.hooks) }, 'body') })
  await world.run([bash('true'), bash('true')], { ...ALL, prompt, args: [...args] })
  expect([world.read('always'), world.read('once')]).toEqual(['x\nx\n', 'x\n'])
})

test('--debug shows each run with its exit code and verdict', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'exit 2 # GUARD'))
  const run = await world.run([bash('true')], { args: ['--debug'], format: 'text' })
  expect(run.stderr).toMatch(/PreToolUse.*GUARD.*block|block.*GUARD/)
})

test('FileChanged takes a plain file name, also from a hook that is added during the run', async ({ world }) => {
  world.settings({})
  const addHook = () => {
    world.settings(hook('FileChanged', 'Makefile', 'cat > event.json'))
    return bash('touch Makefile; until [ -s event.json ]; do sleep 0.1; done')
  }
  await world.run([addHook], ALL)
  expect(world.json('event.json').file_path).toBe(world.path('Makefile'))
})

test('a model that judges Stop is shown the conversation', async ({ world }) => {
  world.settings({ hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'JUDGE_THIS' }] }] } })
  const routes = { JUDGE_THIS: [say('{"ok": true}')] }
  const run = await world.run([bash('echo TESTS_$((1+1))_FAILED')], { ...ALL, prompt: 'THE_TASK', routes })
  expect(run.seen.JUDGE_THIS[0].text).toMention('THE_TASK', 'TESTS_2_FAILED')
})

test('what a PreCompact hook prints steers the summary', async ({ world }) => {
  world.settings(hook('PreCompact', '', 'echo KEEP_THE_PLAN'))
  await world.run()
  const run = await world.run([say('summary')], { prompt: '/compact', args: ['--continue'] })
  expect(run.first).toMention('KEEP_THE_PLAN')
})

test('a quick async Stop hook gets to finish before a headless run ends', async ({ world }) => {
  world.settings(hook('Stop', '', 'sleep 0.02; cat > stop.json', { async: true }))
  await world.run()
  expect(world.json('stop.json').hook_event_name).toBe('Stop')
})

test('updatedMCPToolOutput leaves the result of a built-in tool alone', async ({ world }) => {
  world.settings(hook('PostToolUse', '', specific('PostToolUse', { updatedMCPToolOutput: 'REPLACED' })))
  expect((await world.run([bash('echo OWN')], ALL)).results[0].text).toMention('OWN')
})

test('InstructionsLoaded does not fire again for a subagent', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'rules' })
  world.settings(record('InstructionsLoaded'))
  await world.run([agent('Bash', 'SUB_TASK'), bash('sleep 0.3')], { ...ALL, routes: { SUB_TASK: [] } })
  expect(seen(world, 'InstructionsLoaded')).toHaveLength(1)
})

test('a prompt whose guard was interrupted never reaches the model', async ({ world }) => {
  world.settings(hook('UserPromptSubmit', '', 'grep -q THE_SECRET || exit 0; touch checking; sleep 600'))
  const send = (child, message: object) => child.stdin.write(`${JSON.stringify(message)}\n`)
  const user = (content: string) => ({ type: 'user', message: { role: 'user', content } })
  const drive = async (child) => {
    send(child, user('THE_SECRET'))
    await expect.poll(() => world.exists('checking'), { timeout: 20_000 }).toBe(true)
    send(child, { type: 'control_request', request_id: '1', request: { subtype: 'interrupt' } })
    send(child, user('THE_NEXT'))
    child.stdin.end()
  }
  const run = await world.run([], { prompt: null, args: ['--input-format', 'stream-json'], drive })
  expect(run.last).toMention('THE_NEXT')
  expect(run.last).not.toMention('THE_SECRET')
})

test('a prompt guard sees piped input', async ({ world }) => {
  world.settings(hook('UserPromptSubmit', '', '! grep -q THE_SECRET || exit 2'))
  expect((await world.run([], { prompt: 'explain this', stdin: 'key=THE_SECRET' })).requests).toEqual([])
})
