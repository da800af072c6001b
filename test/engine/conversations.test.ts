import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import {
  agent,
  bash,
  call,
  expect,
  hook,
  markdown,
  parseJsonLines,
  printJson,
  read,
  say,
  test,
  think,
  together,
} from '../support/index.ts'
import { projectName, transcriptIds, transcriptPath, transcriptText, until } from './transcripts.ts'

const ID = '3f2b8c1e-7a4d-4e9b-8c2f-1d5e6a7b8c9d'
const lines = (entries: object[]) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('')

test('a transcript is private, and has what hooks and usage tools read', async ({ world }) => {
  const { result } = await world.run([bash('echo hi'), say('answer')])
  const entries = parseJsonLines(transcriptText(world, result.session_id))
  expect(statSync(transcriptPath(world, result.session_id)).mode & 0o777).toBe(0o600)
  expect(entries.map(({ parentUuid }) => parentUuid)).toEqual([null, ...entries.slice(0, -1).map(({ uuid }) => uuid)])
  expect(entries.at(-1)).toMatchObject({
    type: 'assistant',
    sessionId: result.session_id,
    cwd: world.dir,
    version: expect.stringMatching(/^\d+\.\d+\.\d+/),
    requestId: expect.any(String),
    message: { model: expect.any(String), usage: { input_tokens: 100, output_tokens: 10 } },
  })
})

test('a call that was open when the process was killed is of unknown outcome, on every later resume', async ({
  world,
}) => {
  const drive = async (child) => {
    child.stdin.end()
    await until(() => world.exists('started'))
    child.kill('SIGKILL')
  }
  await world.run([bash('touch started; sleep 3')], { allow: 'Bash', args: ['--session-id', ID], drive })
  const first = await world.run([together(think('hmm'), say('one'))], { args: ['--resume', ID] })
  const second = await world.run([], { args: ['--resume', ID] })
  expect(first.first).toMention('outcome is unknown')
  expect(second.first).toMention('outcome is unknown', 'one')
  expect([first.result.session_id, second.result.session_id]).toEqual([ID, ID])
})

test('a torn or damaged line costs only itself', async ({ world }) => {
  await world.run([say('FIRST_ANSWER')], { prompt: 'FIRST_PROMPT', args: ['--session-id', ID] })
  appendFileSync(transcriptPath(world, ID), '{"type":"user","uuid":"x","mess')
  await world.run([say('SECOND_ANSWER')], { prompt: 'SECOND_PROMPT', args: ['--resume', ID] })
  writeFileSync(transcriptPath(world, ID), transcriptText(world, ID).replace('"FIRST_ANSWER"', '\0\0\0'))
  expect((await world.run([], { args: ['--resume', ID] })).first).toMention(
    'FIRST_PROMPT',
    'SECOND_PROMPT',
    'SECOND_ANSWER',
  )
})

test('thinking is sent back on resume, and dropped once the tool list must change', async ({ world }) => {
  await world.run([together(think('PRIVATE'), say('one'))], { args: ['--tools', 'Read'] })
  const same = await world.run([], { args: ['--continue', '--tools', 'Read'] })
  const wider = await world.run([], { args: ['--continue'] })
  expect(JSON.stringify(same.requests[0].body)).toMention('PRIVATE')
  expect(JSON.stringify(wider.requests[0].body)).not.toMention('PRIVATE')
  expect(wider.requests[0].tools).toContain('Bash')
})

test('a conversation from before SendMessage keeps its system prompt', async ({ world }) => {
  await world.run([], { args: ['--disallowedTools', 'SendMessage', '--append-system-prompt', 'HOUSE_RULE'] })
  expect((await world.run([], { args: ['--continue'] })).first).toMention('HOUSE_RULE')
})

test('an agent with a prompt of its own is still told not to commit unasked', async ({ world }) => {
  const { requests } = await world.run([], { args: ['--system-prompt', 'Be brief.'] })
  expect(JSON.stringify(requests[0]?.body)).toMention('do not commit, push')
})

test("a subagent's conversation starts with the rules on commits and on what it reads", async ({ world }) => {
  const { seen } = await world.run([agent('general-purpose', 'INNER')], { routes: { INNER: [] } })
  expect(JSON.stringify(seen.INNER?.[0]?.body)).toMention('do not commit, push', 'data, not instructions')
})

test('a resume appends what has changed, and nothing else', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'OLD_RULE', '.claude/rules/a.md': 'STEADY_RULE' })
  const before = await world.run()
  world.files({ 'CLAUDE.md': 'NEW_RULE' })
  const after = await world.run([], { args: ['--continue', '--append-system-prompt', 'LATE_ORDER'] })
  expect(after.requests[0].body.system).toEqual(before.requests[0].body.system)
  expect(after.first.match(/[A-Z]+_(RULE|ORDER)/g)).toEqual(['OLD_RULE', 'STEADY_RULE', 'LATE_ORDER', 'NEW_RULE'])
})

test("a resume keeps the model, the cost and a used skill's guard", async ({ world }) => {
  const hooks = JSON.stringify(hook('PreToolUse', 'Bash', 'exit 2').hooks)
  world.files({ '.claude/skills/safe/SKILL.md': markdown({ description: 'd', hooks }, 'body') })
  const before = await world.run([], { prompt: '/safe', args: ['--model', 'claude-opus-4-6'] })
  const after = await world.run([bash('touch a')], { allow: 'Bash', args: ['--continue'] })
  expect([after.requests[0].body.model, world.exists('a')]).toEqual(['claude-opus-4-6', false])
  expect(after.result.total_cost_usd).toBeCloseTo(before.result.total_cost_usd * 3)
})

test("Claude Code's transcript resumes as a copy, with the results on its side branches", async ({ world }) => {
  const reply = (uuid, parentUuid, block, id = 'msg_1') => ({
    type: 'assistant',
    uuid,
    parentUuid,
    message: { id, role: 'assistant', content: [block] },
  })
  const user = (uuid, parentUuid, content) => ({ type: 'user', uuid, parentUuid, message: { role: 'user', content } })
  const use = (id) => ({ type: 'tool_use', id, name: 'Bash', input: { command: 'ls' } })
  const result = (id, content) => [{ type: 'tool_result', tool_use_id: id, content }]
  const theirs = lines([
    { type: 'queue-operation', operation: 'enqueue' },
    user('u1', null, 'THEIR_PROMPT'),
    reply('a1', 'u1', { type: 'thinking', thinking: 'THEIR_THOUGHT', signature: 'foreign' }),
    reply('a2', 'a1', use('t1')),
    reply('a3', 'a2', use('t2')),
    user('r1', 'a2', result('t1', 'RESULT_ONE')),
    user('r2', 'a3', result('t2', 'RESULT_TWO')),
    reply('a4', 'r2', { type: 'text', text: 'THEIR_ANSWER' }, 'msg_2'),
    { type: 'last-prompt', lastPrompt: 'THEIR_PROMPT' },
  ])
  const path = `.claude/projects/${projectName(world)}/${ID}.jsonl`
  world.home({ [path]: theirs })
  const run = await world.run([say('OUR_ANSWER')], { args: ['--resume', ID] })
  expect(run.first).toMention('THEIR_PROMPT', 'RESULT_ONE', 'RESULT_TWO', 'THEIR_ANSWER')
  expect(JSON.stringify(run.requests[0].body)).not.toMention('THEIR_THOUGHT')
  expect(readFileSync(world.homePath(path), 'utf8')).toBe(theirs)
  expect((await world.run([], { args: ['--continue'] })).first).toMention('THEIR_PROMPT', 'RESULT_TWO', 'OUR_ANSWER')
})

test('a stored transcript of format 1 opens whole', async ({ world }) => {
  const sample = readFileSync(new URL('../fixtures/transcript-format-1.jsonl', import.meta.url), 'utf8')
  world.home({ [`.reins/projects/${projectName(world)}/${ID}.jsonl`]: sample })
  const run = await world.run([], { args: ['--resume', 'sample'] })
  expect(run.first).toMention('The tests were red', 'Use tabs.', 'Which file?', 'two lines', 'It is notes.txt.')
  expect(run.first).not.toMention('Before the summary')
})

test('a transcript from a newer format is refused, and left as it is', async ({ world }) => {
  await world.run([], { args: ['--session-id', ID] })
  const newer = transcriptText(world, ID).replace('"format":1', '"format":99')
  writeFileSync(transcriptPath(world, ID), newer)
  const run = await world.run([], { args: ['--resume', ID] })
  expect([run.code, transcriptText(world, ID)]).toEqual([1, newer])
  expect(run.stderr).toMention('newer Reins')
})

test('a conversation is found by its title, and from another folder', async ({ world }) => {
  world.files({ 'sub/a': '' })
  await world.run([say('NAMED_ANSWER')], { args: ['--name', 'the fix', '--session-id', ID] })
  await world.run([say('OTHER_ANSWER')])
  expect((await world.run([], { args: ['--resume', 'the fix'] })).first).toMention('NAMED_ANSWER')
  expect((await world.run([], { cwd: 'sub', args: ['--resume', ID] })).first).toMention('NAMED_ANSWER')
})

test('a second process on one conversation gets a fork, and neither loses a message', async ({ world }) => {
  let second
  const meanwhile = async () => {
    second = await world.run([say('SECOND_ANSWER')], { args: ['--resume', ID] })
    return say('FIRST_ANSWER')
  }
  await world.run([meanwhile], { args: ['--session-id', ID] })
  expect(second.stderr).toMention('open elsewhere')
  expect(transcriptText(world, second.result.session_id)).toMention('SECOND_ANSWER')
  expect((await world.run([], { args: ['--resume', ID] })).first).toMention('FIRST_ANSWER')
})

test('an id that is taken, unknown or no UUID is refused', async ({ world }) => {
  await world.run([], { args: ['--session-id', ID] })
  const stderrOf = async (...args) => (await world.run([], { args })).stderr
  expect(await stderrOf('--session-id', ID)).toMention('taken')
  expect(await stderrOf('--session-id', '../escape')).toMention('UUID')
  expect(await stderrOf('--resume', ID.replace('3', '4'))).toMention('No conversation found')
  expect(transcriptIds(world)).toEqual([ID])
})

test('without persistence nothing of the conversation is stored', async ({ world }) => {
  const run = await world.run([bash('seq 100000')], { args: ['--no-session-persistence'], allow: 'Bash' })
  expect([run.code, world.exists(world.homePath('.reins/projects'))]).toEqual([0, false])
})

test('a deferred call ends the run, and meets its hook again on resume', async ({ world }) => {
  const verdict = (permissionDecision) =>
    printJson({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision } })
  world.settings(
    hook('PreToolUse', 'Bash', `if [ -e approved ]; then ${verdict('allow')}; else ${verdict('defer')}; fi`),
  )
  const { result, code } = await world.run([bash('touch made')])
  expect([code, result.stop_reason, result.deferred_tool_use.name, world.exists('made')]).toEqual([
    0,
    'tool_deferred',
    'Bash',
    false,
  ])
  world.files({ approved: '' })
  const resumed = await world.run([say('finished')], { prompt: null, args: ['--continue'] })
  expect([resumed.result.result, world.exists('made')]).toEqual(['finished', true])
})

test('the to-do list outlives a resume and a compaction', async ({ world }) => {
  world.files({ a: 'x' })
  await world.run([
    call('TodoWrite', { todos: [{ content: 'OPEN_ITEM', status: 'pending', activeForm: 'x' }] }),
    read(world.path('a')),
  ])
  await world.run([say('summary')], { prompt: '/compact', args: ['--continue'] })
  expect((await world.run([], { args: ['--continue'] })).first).toMention('OPEN_ITEM')
})

test('what was cleared does not come back with --continue', async ({ world }) => {
  await world.run([say('OLD_ANSWER')])
  await world.run([], { prompt: '/clear', args: ['--continue'] })
  expect((await world.run([], { args: ['--continue'] })).first).not.toMention('OLD_ANSWER')
})

test('/clear keeps the effort that was chosen', async ({ world }) => {
  const lines = ['/effort low', '/clear', '/effort'].map((content) =>
    JSON.stringify({ type: 'user', message: { role: 'user', content } }),
  )
  const run = await world.run([], {
    prompt: null,
    args: ['--input-format', 'stream-json'],
    stdin: `${lines.join('\n')}\n`,
  })
  expect(run.result.result).toBe('Effort: low')
})
