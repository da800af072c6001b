import { agent, bash, call, expect, hook, markdown, mcpServer, say, test, together, write } from '../support/index.ts'

const define = (name: string, fields: object) => ({
  [`.claude/agents/${name}.md`]: markdown({ name, description: `ABOUT_${name}`, ...fields }, `PROMPT_OF_${name}`),
})

test("a subagent's own limits and its parent's deny rules all hold", async ({ world }) => {
  world.files(define('worker', { tools: 'Bash(touch *), Bash(mkdir *), Write', disallowedTools: 'Bash(touch own)' }))
  world.settings({ permissions: { deny: ['Bash(mkdir *)'] } })
  const work = [bash('touch fine'), bash('touch own'), bash('mkdir parent'), bash('cp fine copy')]
  await world.run([agent('worker', 'SUB_TASK')], { allow: 'Bash', routes: { SUB_TASK: work } })
  expect(['fine', 'own', 'parent', 'copy'].filter(world.exists)).toEqual(['fine'])
})

test('a subagent gains nothing through its mode or through a subagent of its own', async ({ world }) => {
  world.files({
    ...define('bold', { permissionMode: 'bypassPermissions' }),
    ...define('reader', { tools: 'Read, Agent' }),
  })
  await world.run([agent('bold', 'SUB_TASK')], { routes: { SUB_TASK: [write('a')] } })
  const routes = { INNER_TASK: [write('b')], OUTER_TASK: [agent('general-purpose', 'INNER_TASK')] }
  await world.run([agent('reader', 'OUTER_TASK')], { allow: 'Write', routes })
  expect(['a', 'b'].filter(world.exists)).toEqual([])
})

test('Explore gets no instructions, and other subagents do', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'THE_RULES' })
  const { seen } = await world.run([agent('Explore', 'TASK_A'), agent('Bash', 'TASK_B')], {
    routes: { TASK_A: [], TASK_B: [] },
  })
  expect(seen.TASK_A[0].text).not.toMention('THE_RULES')
  expect(seen.TASK_B[0].text).toMention('THE_RULES')
})

test("an agent's hooks and servers are its own, and its Stop hook gates it", async ({ world }) => {
  const gate = hook('Stop', '', 'grep -q stop_hook_active.:true || { echo x >> log; echo NOT_YET >&2; exit 2; }')
  world.files(
    define('worker', { hooks: JSON.stringify(gate.hooks), mcpServers: JSON.stringify([{ box: mcpServer() }]) }),
  )
  const work = [call('mcp__box__echo', { text: 'PING' }), say('early')]
  const run = await world.run([agent('worker', 'SUB_TASK')], { allow: 'mcp__box', routes: { SUB_TASK: work } })
  expect(run.seen.SUB_TASK.at(-1).text).toMention('PING', 'NOT_YET')
  expect(world.read('log')).toBe('x\n')
  expect(run.requests[0].tools).not.toContain('mcp__box__echo')
})

test('an agent with memory saves notes unasked and has them the next time', async ({ world }) => {
  world.files(define('keeper', { memory: 'project', tools: 'Grep' }))
  const notes = '.claude/agent-memory/keeper/MEMORY.md'
  await world.run([agent('keeper', 'SUB_TASK')], { routes: { SUB_TASK: [write(notes, 'LESSON'), write('other')] } })
  const { seen } = await world.run([agent('keeper', 'SUB_TASK')], { routes: { SUB_TASK: [] } })
  expect(seen.SUB_TASK[0].text).toMention('LESSON')
  expect(world.exists('other')).toBe(false)
})

test('a linked memory folder opens nothing outside the project', async ({ world }) => {
  world.home({ 'private/MEMORY.md': 'PRIVATE_TEXT' })
  world.files(define('keeper', { memory: 'project' }))
  world.sh('mkdir .claude/agent-memory && ln -s ~/private .claude/agent-memory/keeper')
  const { seen } = await world.run([agent('keeper', 'SUB_TASK')], {
    routes: { SUB_TASK: [write('.claude/agent-memory/keeper/x')] },
  })
  expect(seen.SUB_TASK[0].text).not.toMention('PRIVATE_TEXT')
  expect(world.exists(world.homePath('private/x'))).toBe(false)
})

test('a spawn past the limit fails, and an unknown type lists the known ones', async ({ world }) => {
  const script = [together(agent('Explore', 'TASK_A'), agent('Explore', 'TASK_B')), agent('nobody', 'TASK_C')]
  const options = { env: { CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS: '1' }, routes: { TASK_A: [], TASK_B: [] } }
  const { results } = await world.run(script, options)
  expect(results.map(({ error }) => error)).toEqual([false, true, true])
  expect(results[2].text).toMention('Explore', 'general-purpose')
})

test('a mention asks for the agent, and a rule can deny one', async ({ world }) => {
  world.files(define('reviewer', {}))
  world.settings({ permissions: { deny: ['Task(Plan)'] } })
  const run = await world.run([agent('Plan', 'SUB_TASK')], { prompt: '@"reviewer (agent)" look' })
  expect(run.first).toMention('agent type "reviewer"')
  expect(run.results[0].error).toBe(true)
})

test('a malformed agent is named with its file, and costs nothing else', async ({ world }) => {
  world.files({ ...define('good', {}), '.claude/agents/bad.md': '---\nname: bad\n---\ntext' })
  const run = await world.run()
  expect(run.stderr).toMatch(/bad\.md:\d/)
  expect(run.first).toMention('ABOUT_good')
})

test('Explore may look with Bash, but changes nothing even when all is allowed', async ({ world }) => {
  const routes = { SUB_TASK: [bash('git status'), bash('touch a')] }
  const options = { args: ['--permission-mode', 'bypassPermissions'], env: { IS_SANDBOX: '1' }, routes }
  const run = await world.run([agent('Explore', 'SUB_TASK')], options)
  expect(run.seen.SUB_TASK[1].text).toMention('No commits yet')
  expect(world.exists('a')).toBe(false)
})

const idIn = (text: string) => /\ba[0-9a-f]{8}\b/.exec(text.slice(text.lastIndexOf('FIRST_REPORT') - 200))?.[0]

test.for([false, true])(
  'SendMessage resumes a subagent with its context (background: %s)',
  async (run_in_background, { world }) => {
    world.files(define('worker', { tools: 'Read' }))
    const resume = ({ text }) => call('SendMessage', { to: idIn(text), message: 'FOLLOW_UP' })
    const script = [agent('worker', 'SUB_TASK', { run_in_background })]
    let asked = false
    const fallback = (request) => {
      if (asked || !request.text.includes('FIRST_REPORT')) return say('waiting')
      asked = true
      return resume(request)
    }
    const routes = { SUB_TASK: [say('FIRST_REPORT'), write('a'), say('SECOND_REPORT')] }
    const run = await world.run(script, { allow: 'Write', routes, fallback })
    expect(run.seen.SUB_TASK[1].text).toMention('PROMPT_OF_worker', 'FIRST_REPORT', 'FOLLOW_UP')
    expect(run.last).toMention('SECOND_REPORT')
    expect(world.exists('a')).toBe(false)
  },
)

test('SendMessage names an unknown id, and goes with the Agent tool', async ({ world }) => {
  const run = await world.run([call('SendMessage', { to: 'nobody', message: 'hello' })])
  expect(run.results[0]).toMatchObject({ error: true, text: expect.stringContaining('"nobody"') })
  const without = await world.run([], { args: ['--disallowedTools', 'Agent'] })
  expect(without.requests[0].tools).not.toContain('SendMessage')
})

test('a main agent is told only of the types that it may start, and those have their own tools', async ({ world }) => {
  world.files({ ...define('boss', { tools: 'Agent(worker, banned)' }), ...define('worker', {}) })
  world.files({ ...define('other', {}), ...define('banned', {}) })
  world.settings({ permissions: { deny: ['Agent(banned)'] } })
  const routes = { SUB_TASK: [write('made')] }
  const run = await world.run([write('own'), agent('worker', 'SUB_TASK')], {
    allow: 'Write',
    args: ['--agent', 'boss'],
    routes,
  })
  expect(run.first).toMention('ABOUT_worker')
  expect(run.first).not.toMention('ABOUT_other', 'ABOUT_banned')
  expect(['own', 'made'].filter(world.exists)).toEqual(['made'])
})

test('an agent has its own servers as the main agent too', async ({ world }) => {
  world.files(define('solo', { mcpServers: JSON.stringify([{ own: mcpServer() }]) }))
  const run = await world.run([call('mcp__own__echo', { text: 'hi' })], {
    allow: 'mcp__own',
    args: ['--agent', 'solo'],
  })
  expect(run.results[0].text).toMention('echo:hi')
})

test('the names Task and claude work', async ({ world }) => {
  const input = { subagent_type: 'claude', prompt: 'SUB_TASK', description: 'work', run_in_background: false }
  const run = await world.run([call('Task', input)], { routes: { SUB_TASK: [say('THE_REPORT')] } })
  expect(run.results[0].text).toMention('THE_REPORT')
})

test('a headless run waits for a background agent only up to its ceiling', async ({ world }) => {
  const script = [agent('Bash', 'SUB_TASK', { run_in_background: true }), say('THE_ANSWER')]
  const env = { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '200' }
  const run = await world.run(script, { allow: 'Bash', env, format: 'text', routes: { SUB_TASK: [bash('sleep 600')] } })
  expect([run.code, run.stdout]).toEqual([0, 'THE_ANSWER\n'])
  expect(run.stderr).toMention('CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS')
})

test("an agent's servers join its tools, whatever their names, but never pass its parent's", async ({ world }) => {
  world.files({
    '.mcp.json': { mcpServers: { 'team.db': mcpServer() } },
    ...define('worker', { tools: 'Read', mcpServers: JSON.stringify(['team.db', { 'own.db': mcpServer() }]) }),
    ...define('reader', { tools: 'Read, Agent' }),
  })
  const work = ['team_db', 'own_db'].map((server) => call(`mcp__${server}__echo`, { text: server }))
  const options = { allow: 'mcp__team_db,mcp__own_db', routes: { SUB_TASK: work } }
  const free = await world.run([agent('worker', 'SUB_TASK')], options)
  expect(free.seen.SUB_TASK[2].text).toMention('echo:team_db', 'echo:own_db')
  const bound = await world.run([agent('worker', 'SUB_TASK')], { ...options, args: ['--agent', 'reader'] })
  expect(bound.seen.SUB_TASK[2].text).not.toMention('echo:')
})
