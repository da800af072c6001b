import { agent, bash, cut, expect, hook, mcpServer, say, test } from '../support/index.ts'

test("Claude Code's flags for what Reins lacks are ignored, warned of or refused, by name", async ({ world }) => {
  const args = ['--prompt-suggestions', '--advisor', 'opus', '--debug-to-stderr', '--autocompact', '200']
  const run = await world.run([], { args })
  expect(run.code).toBe(0)
  expect(run.stderr).toMention('--advisor has no effect', 'turn ended')
  const refused = await world.run([], { args: ['--plugin-url', 'https://example.com/plugin.zip'] })
  expect([refused.code, refused.requests.length]).toEqual([1, 0])
  expect(refused.stderr).toMention('does not support --plugin-url', '--plugin-dir')
})

test.for(['agents', 'install'])('`reins %s` is not sent to the model', async (word, { world }) => {
  expect((await world.exec([word])).stderr).toMention(`There is no command "${word}"`)
})

test.for(['- one\n- two', '---\ntitle: Task\n---\nGo'])(
  'a prompt may begin like Markdown: %j',
  async (prompt, { world }) => {
    expect((await world.run([], { prompt, allow: 'Bash' })).first).toMention(prompt)
  },
)

test('a streamed reply that breaks is still closed', async ({ world }) => {
  const { events } = await world.run([cut(say('half')), say('whole')], { args: ['--include-partial-messages'] })
  const edges = events.map(({ event }) => event?.type).filter((type) => /^message_st/.test(type))
  expect(edges).toEqual(['message_start', 'message_stop', 'message_start', 'message_stop'])
})

test('init lists no tool of a server that a rule hides', async ({ world }) => {
  const config = JSON.stringify({ mcpServers: { fx: mcpServer() } })
  const { init } = await world.run([], { args: ['--mcp-config', config, '--disallowedTools', 'mcp__fx__mark'] })
  expect(init.tools.join()).toMention('mcp__fx__echo')
  expect(init.tools.join()).not.toMention('mcp__fx__mark')
})

test("a subagent's progress is reported, and its text when the environment asks", async ({ world }) => {
  const { events } = await world.run([agent('general-purpose', 'INNER')], {
    routes: { INNER: [bash('echo 1'), say('REPORT')] },
    env: { CLAUDE_CODE_FORWARD_SUBAGENT_TEXT: '1' },
  })
  const { task_id } = events.find(({ subtype }) => subtype === 'task_started')
  expect(events.filter(({ subtype }) => subtype === 'task_progress')).toMatchObject([
    { task_id, last_tool_name: 'Bash', usage: { total_tokens: 110, tool_uses: 1 } },
  ])
  expect(events.find(({ message }) => message?.content[0].text === 'REPORT').parent_tool_use_id).toBe(task_id)
})

test('a prompt that a hook blocks is no turn, and the stream says why', async ({ world }) => {
  world.settings(hook('UserPromptSubmit', '', 'echo NOT_TODAY >&2; exit 2'))
  const { events, result } = await world.run([])
  expect(events.at(-2)).toMatchObject({ prevent_continuation: true, content: expect.stringContaining('NOT_TODAY') })
  expect(result.num_turns).toBe(0)
})

test.for([
  ['cannot be read', '"$@" 0> write-only'],
  ['Nothing has arrived', '(until grep -qs Nothing said; do sleep 0.1; done; echo LATE) | "$@"'],
])('standard input that gives nothing gets a warning: %s', async ([warning, line], { world }) => {
  world.cli = ['sh', '-c', `${line} 2> said`, 'sh', ...world.cli]
  const run = await world.run([])
  expect(run.code).toBe(0)
  expect(world.read('said')).toMention(warning)
  expect(run.first.includes('LATE')).toBe(line.includes('LATE'))
})

test('CLAUDE_CODE_SCRIPT_CAPS limits the runs of a script, and a faulty value lets none through', async ({ world }) => {
  world.files({ 'label.sh': 'echo x >> log' })
  const script = [
    bash('./label.sh; ./label.sh; ./label.sh'),
    bash('./label.sh'),
    bash('./label.sh'),
    bash('./label.sh'),
  ]
  const run = (caps: string) => world.run(script, { allow: 'Bash', env: { CLAUDE_CODE_SCRIPT_CAPS: caps } })
  expect((await run('{"label.sh": 2}')).results.map(({ error }) => error)).toEqual([true, false, false, true])
  expect((await run('label.sh=2')).results[1].text).toMention('JSON object')
  expect(world.read('log')).toBe('x\nx\n')
})

test('text output says why a call was refused, and a log of both streams has a failure once', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'echo NOT_ON_FRIDAYS >&2; exit 2'))
  world.cli = ['sh', '-c', '"$@" 2>&1', 'sh', ...world.cli]
  const { stdout } = await world.run([bash('ls')], { format: 'text', args: ['--max-turns', '1'] })
  expect(stdout).toMatch(/^Refused: Bash\..*NOT_ON_FRIDAYS/)
  expect(stdout.match(/max turns/g)).toHaveLength(1)
})
