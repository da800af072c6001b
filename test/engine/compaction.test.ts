import {
  bash,
  call,
  expect,
  hook,
  hooks,
  httpError,
  markdown,
  read,
  type Step,
  say,
  test,
  think,
  together,
  tooLong,
} from '../support/index.ts'

const full = (step: Step): Step => ({ ...step, usage: { input_tokens: 990_000 } })
const isSummaryRequest = ({ text }) => text.includes('Write a summary')

test('a nearly full window is compacted before the next request, and drops its thinking', async ({ world }) => {
  const run = await world.run([full(together(think('PRIVATE'), bash('echo NOISY'))), say('THE_SUMMARY'), say('fine')])
  expect(run.requests.map(isSummaryRequest)).toEqual([false, true, false])
  expect(run.last).toMention('THE_SUMMARY')
  expect(JSON.stringify(run.requests[2].body)).not.toMention('NOISY', 'PRIVATE')
  expect(run.result.result).toBe('fine')
})

test('instructions, rules, the skill in use and the skill list all come back whole', async ({ world }) => {
  const body = `SKILL_START ${'step '.repeat(8000)}SKILL_END`
  world.files({
    'CLAUDE.md': 'ROOT_RULE',
    'api/CLAUDE.md': 'FOLDER_RULE',
    'api/a.ts': '1',
    '.claude/rules/ts.md': markdown({ paths: '"**/*.ts"' }, 'PATH_RULE'),
    '.claude/skills/long/SKILL.md': markdown({ description: 'ABOUT_long' }, body),
    '.claude/skills/other/SKILL.md': markdown({ description: 'ABOUT_other' }, 'OTHER_BODY'),
  })
  const twice = [full(bash('echo 1')), say('SUMMARY_ONE'), full(bash('echo 2')), say('SUMMARY_TWO')]
  const run = await world.run([call('Skill', { skill: 'long' }), read(world.path('api/a.ts')), twice])
  expect(run.last).toMention('SUMMARY_TWO', 'ROOT_RULE', 'FOLDER_RULE', 'PATH_RULE', body, 'ABOUT_other')
  expect(run.last).not.toMention('SUMMARY_ONE', 'OTHER_BODY')
})

test('when the summary request overflows too, the log is summarised in pieces', async ({ world }) => {
  const limit = 30_000
  const seen: string[] = []
  const script = Array.from({ length: 12 }, (_, i) => bash(`echo MARK_${i}_; seq 1000`))
  const server = (request) => {
    if (request.bytes > limit) return tooLong()
    if (!isSummaryRequest(request)) return script.shift() ?? say('finished')
    seen.push(request.text)
    return say('THE_SUMMARY')
  }
  script.splice(3, 0, bash('seq 100000'))
  const run = await world.run([], { allow: 'Bash', fallback: server })
  expect([run.code, run.result.result]).toEqual([0, 'finished'])
  expect(seen.join()).toMention('MARK_0_', 'MARK_2_', 'MARK_5_')
})

test('one result takes at most a quarter of a small window, and is saved whole', async ({ world }) => {
  world.files({ 'big.txt': 'a line of text\n'.repeat(1900) })
  const run = await world.run([read(world.path('big.txt'))], {
    env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '8000' },
    args: ['--model', 'small'],
  })
  expect(run.results[0].text.length).toBeLessThan(8400)
  expect(run.requests[0].tools).not.toContain('Agent')
  expect(world.read(run.results[0].text.match(/is in (\S+\.txt)/)[1])).toMention('1900\t')
})

test('a prompt that has not been answered survives in its own words', async ({ world }) => {
  await world.run([full(say('one'))])
  const run = await world.run([say('THE_SUMMARY')], { prompt: 'EXACT_WORDS', args: ['--continue'] })
  expect(run.last).toMention('THE_SUMMARY', 'EXACT_WORDS')
})

test('a failed or blocked compaction loses nothing', async ({ world }) => {
  await world.run([say('KEPT_ANSWER')])
  const failed = await world.run([httpError(400)], { prompt: '/compact', args: ['--continue'] })
  world.settings(hook('PreCompact', '', 'echo NOT_NOW >&2; exit 2'))
  const blocked = await world.run([], { prompt: '/compact', args: ['--continue'] })
  expect([failed.code, blocked.code]).toEqual([1, 0])
  expect(blocked.result.result).toMention('NOT_NOW')
  expect((await world.run([], { args: ['--continue'] })).first).toMention('KEPT_ANSWER')
})

test('a history that nothing can shrink ends with the cause, after a bounded effort', async ({ world }) => {
  const run = await world.run([], { fallback: (request) => (isSummaryRequest(request) ? say('s') : tooLong()) })
  expect([run.code, run.requests.length < 10]).toEqual([1, true])
  expect(run.result.result).toMention('too long')
})

test('compaction fires its hooks, and SessionStart can put context back', async ({ world }) => {
  world.settings(
    hooks(hook('SessionStart', 'compact', 'echo PUT_BACK'), hook('PostCompact', 'auto', 'cat > post.json')),
  )
  const run = await world.run([full(bash('echo 1')), say('THE_SUMMARY')])
  expect(run.last).toMention('PUT_BACK')
  expect(world.json('post.json').compact_summary).toBe('THE_SUMMARY')
})

test('a resume after a compaction still counts what was spent before it', async ({ world }) => {
  const before = await world.run([full(bash('ls')), say('THE_SUMMARY'), say('fine')])
  const after = await world.run([], { args: ['--continue'] })
  expect(after.result.total_cost_usd).toBeCloseTo(before.result.total_cost_usd, 2)
})

test('instructions that alone pass the threshold do not cost a summary at every step', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'rule '.repeat(40_000) })
  const heavy = (step: Step): Step => ({ ...step, usage: { input_tokens: 51_000 } })
  const script = [heavy(bash('echo 1')), say('SUMMARY'), heavy(bash('echo 2')), heavy(bash('echo 3')), say('end')]
  const run = await world.run(script, { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: '60000' } })
  expect(run.requests.filter(isSummaryRequest)).toHaveLength(1)
})
