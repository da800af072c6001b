// The shapes that programs written for Claude Code's stream rely on.
import { agent, bash, call, expect, httpError, markdown, read, say, test, think, together } from '../support/index.ts'

test('a reply is one line for each block, and a failed call is reported as text', async ({ world }) => {
  const { events, result } = await world.run([together(think('hmm'), say('Looking.'), read('absent'), bash('ls'))])
  const lines = events.filter(({ type }) => type === 'assistant').slice(0, 4)
  expect(lines.map(({ message }) => message.content.map(({ type }) => type))).toEqual([
    ['thinking'],
    ['text'],
    ['tool_use'],
    ['tool_use'],
  ])
  expect([new Set(lines.map(({ message }) => message.id)).size, new Set(lines.map(({ uuid }) => uuid)).size]).toEqual([
    1, 4,
  ])
  expect(events.find(({ type }) => type === 'user').tool_use_result).toMatch(/^Error: .*absent/s)
  expect(result).toMatchObject({
    num_turns: 3,
    api_error_status: null,
    usage: { server_tool_use: { web_search_requests: 0 } },
  })
})

test("a failed request and a built-in command are also said in the assistant's place", async ({ world }) => {
  const failed = await world.run([httpError(401)])
  expect(failed.events.at(-2)).toMatchObject({ error: 'authentication_failed', message: { model: '<synthetic>' } })
  const local = await world.run([], { prompt: '/cost' })
  expect([local.events.at(-2).message.content[0].text, local.result.num_turns]).toEqual([local.result.result, 0])
})

test('a background task is followed from its start to its end', async ({ world }) => {
  const script = [agent('general-purpose', 'INNER', { run_in_background: true })]
  const { events } = await world.run(script, { routes: { INNER: [] }, fallback: say('ok') })
  expect(events.filter(({ subtype }) => subtype?.includes('task'))).toMatchObject([
    { subtype: 'task_started' },
    { tasks: [{ task_type: 'local_agent' }] },
    { patch: { status: 'completed' } },
    { subtype: 'task_notification' },
    { tasks: [] },
  ])
})

test('a price that is unknown is marked, and the cost stays a number', async ({ world }) => {
  const env = (url: string) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'test-key' })
  const { result } = await world.run([], { args: ['--model', 'openai/home-made'], env })
  expect(result).toMatchObject({ total_cost_usd: 0, cost_known: false })
})

test('flags that hosts pass take effect, or say that they have none', async ({ world }) => {
  world.settings({ permissions: { disableBypassPermissionsMode: 'disable' } })
  const args = [
    ...['--system-prompt', 'STATIC\n__SYSTEM_PROMPT_DYNAMIC_BOUNDARY__\nDYNAMIC', '--tools', 'Reed,Agent'],
    ...['--append-subagent-system-prompt', 'FOR_SUBAGENTS', '--effort', 'ultracode', '--task-budget', '9', '--ide'],
    '--dangerously-skip-permissions',
  ]
  const run = await world.run([agent('general-purpose', 'INNER')], { args, routes: { INNER: [] } })
  expect(run.init).toMatchObject({ tools: ['Task'], permissionMode: 'default' })
  expect(run.first).toMention('STATIC\nDYNAMIC')
  expect(run.seen.INNER?.[0]?.text).toMention('FOR_SUBAGENTS')
  expect(JSON.stringify(run.requests[0]?.body)).toMention('xhigh')
  expect(run.stderr).toMention('Did you mean Read', '--task-budget', 'disableBypassPermissionsMode')
})

test('--autocompact narrows the window', async ({ world }) => {
  const script = [{ ...bash('ls'), usage: { input_tokens: 90_000 } }]
  const { events } = await world.run(script, { args: ['--autocompact', '100k'], fallback: say('ok') })
  expect(events.map(({ subtype }) => subtype)).toContain('compact_boundary')
})

test('a subagent that is waited for is a task too, and its thread opens with its prompt', async ({ world }) => {
  const script = [agent('general-purpose', 'INNER', { run_in_background: false })]
  const { events } = await world.run(script, { routes: { INNER: [say('report')] } })
  const tool_use_id = events.find(({ type }) => type === 'assistant').message.content[0].id
  expect(events.filter((each) => each.parent_tool_use_id || each.task_id)).toMatchObject([
    { subtype: 'task_started', tool_use_id, is_backgrounded: false },
    { parent_tool_use_id: tool_use_id, message: { content: [{ text: 'INNER' }] } },
    { patch: { status: 'completed' } },
    { subtype: 'task_notification', tool_use_id, summary: 'report' },
  ])
})

test('each run of a subagent is one task that ends, however it was started', async ({ world }) => {
  world.files({
    '.claude/agents/detached.md': markdown({ name: 'detached', description: 'd', background: true }, 'Go'),
  })
  const resume = ({ text }) => call('SendMessage', { to: /Subagent id: (\w+)/.exec(text)?.[1], message: 'more' })
  const script = [agent('general-purpose', 'INNER'), resume, agent('detached', 'INNER')]
  const { events } = await world.run(script, { routes: { INNER: [] }, fallback: say('done') })
  const ofKind = (wanted: string) => events.filter(({ subtype }) => subtype === wanted)
  const idsOf = (wanted: string) => ofKind(wanted).map(({ task_id }) => task_id)
  expect(ofKind('task_started').map(({ is_backgrounded }) => is_backgrounded)).toEqual([false, false, true])
  expect(idsOf('task_notification')).toEqual(idsOf('task_started'))
})
