import { bash, call, expect, hook, markdown, read, say, test, tooLong, write } from '../support/index.ts'

const skill = (name: string, fields: object, body: string) => ({
  [`.claude/skills/${name}/SKILL.md`]: markdown({ description: `ABOUT_${name}`, ...fields }, body),
})
const use = (name: string, args?: string) => call('Skill', { skill: name, args })

test('all of 300 skills are listed within the budget, and the last can be used', async ({ world }) => {
  const names = Array.from({ length: 300 }, (_, n) => `task-${String(n).padStart(3, '0')}`)
  for (const name of names)
    world.files(skill(name, { description: `Does ${name}. ${'More words. '.repeat(40)}` }, `BODY_${name}`))
  const run = await world.run([use('task-299')], { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '8000' } })
  const listing = run.first.match(/^- task-.*$/gm) ?? []
  expect(listing.map((line) => line.slice(2, 10))).toEqual(names)
  expect(listing.join('\n').length).toBeLessThanOrEqual(8000)
  expect(run.last).toMention('BODY_task-299')
})

test('a skill loads behind a linked .claude, beside a link loop, with a colon in its description', async ({
  world,
}) => {
  world.files({ 'shared/skills/lint/SKILL.md': markdown({ description: 'Use when: LINT_FAILS' }, 'body') })
  world.sh('ln -s shared .claude && ln -s loop shared/skills/loop')
  const run = await world.run()
  expect(run.first).toMention('- lint: Use when: LINT_FAILS')
  expect(run.init.skills).toContain('lint')
})

test('an inline command that is not allowed, or fails, stops the skill and says why', async ({ world }) => {
  world.files({
    ...skill('a', {}, 'BODY_A !`touch made`'),
    ...skill('b', {}, 'BODY_B !`cat gone.txt`'),
    ...skill('c', {}, 'BODY_C !`grep zzz /dev/null`'),
  })
  const run = await world.run([use('a'), use('b'), use('c')], { allow: 'Skill,Bash(grep *)' })
  expect(run.results.map(({ error }) => error)).toEqual([true, true, false])
  expect(run.results[0].text).toMention('touch made', 'SKILL.md')
  expect(run.last).not.toMention('BODY_A', 'BODY_B')
  expect(world.exists('made')).toBe(false)
})

test('a deny rule beats allowed-tools in an inline command', async ({ world }) => {
  world.files(skill('a', { 'allowed-tools': 'Bash' }, '!`touch $ARGUMENTS`'))
  world.settings({ permissions: { deny: ['Bash(touch secret*)'] } })
  await world.run([], { prompt: '/a secret' })
  expect(world.exists('secret')).toBe(false)
})

test('disableSkillShellExecution leaves a notice in place of each command', async ({ world }) => {
  world.files(skill('a', { 'allowed-tools': 'Bash' }, '!`touch made`'))
  world.settings({ disableSkillShellExecution: true })
  expect((await world.run([], { prompt: '/a' })).first).toMention('was not run')
  expect(world.exists('made')).toBe(false)
})

test('a skill attaches the files it mentions, and its supporting files can be read unasked', async ({ world }) => {
  world.home({ ...skill('a', {}, 'See @notes.txt and @.env'), '.claude/skills/a/reference.md': 'REFERENCE_TEXT' })
  world.files({ 'notes.txt': 'NOTES_TEXT', '.env': 'SECRET_VALUE' })
  world.settings({ permissions: { deny: ['Read(.env)'] } })
  const run = await world.run([read(world.homePath('.claude/skills/a/reference.md'))], { prompt: '/a' })
  expect(run.last).toMention(
    'NOTES_TEXT',
    'REFERENCE_TEXT',
    `Base directory for this skill: ${world.homePath('.claude/skills/a')}`,
  )
  expect(run.last).not.toMention('SECRET_VALUE')
})

test('disallowed-tools beats an allow rule, and a skill hidden from the user cannot be typed', async ({ world }) => {
  world.files({
    ...skill('look', { 'disallowed-tools': 'Write' }, 'body'),
    ...skill('hidden', { 'user-invocable': false }, 'HIDDEN_BODY'),
  })
  await world.run([write('a')], { prompt: '/look', allow: 'Write' })
  expect(world.exists('a')).toBe(false)
  expect((await world.run([], { prompt: '/hidden' })).first).not.toMention('HIDDEN_BODY')
})

test('skills with paths, in subfolders or written during the run appear when they apply', async ({ world }) => {
  world.files({ ...skill('sql', { paths: '**/*.sql' }, 'body'), 'db/a.sql': '', 'app/a.ts': '' })
  world.files({ 'app/.claude/skills/nested/SKILL.md': markdown({ description: 'ABOUT_nested' }, 'NESTED_BODY') })
  const create = () => {
    world.files(skill('fresh', {}, 'FRESH_BODY'))
    return bash('true')
  }
  const run = await world.run([read('db/a.sql'), read('app/a.ts'), use('nested'), create, use('fresh')])
  expect(run.first).not.toMention('ABOUT_sql', 'ABOUT_nested')
  expect(run.last).toMention('ABOUT_sql', 'ABOUT_nested', 'NESTED_BODY', 'FRESH_BODY')
})

test('the skill in use, the list of skills and the instructions are back after compaction', async ({ world }) => {
  world.files({ ...skill('a', {}, 'BODY_A'), ...skill('b', {}, 'BODY_B'), 'CLAUDE.md': 'THE_RULES' })
  const run = await world.run([use('a'), bash('echo 1'), bash('echo 2'), tooLong(), say('THE_SUMMARY')])
  expect(run.last).toMention('THE_SUMMARY', 'BODY_A', 'ABOUT_b', 'THE_RULES')
})

test('several skills can be stacked, and each gets the arguments', async ({ world }) => {
  world.files({ ...skill('a', {}, 'A[$ARGUMENTS]'), ...skill('b', {}, 'B[$ARGUMENTS]') })
  expect((await world.run([], { prompt: '/a /b 42' })).first).toMention('A[42]', 'B[42]')
})

test('UserPromptExpansion can refuse a typed command before its inline commands run', async ({ world }) => {
  world.files(skill('deploy', { 'allowed-tools': 'Bash' }, '!`touch made`'))
  world.settings(hook('UserPromptExpansion', 'deploy', 'exit 2'))
  const run = await world.run([], { prompt: '/deploy' })
  expect([run.requests.length, world.exists('made')]).toEqual([0, false])
})

test('built-in skills can be typed, and one of the project replaces its namesake', async ({ world }) => {
  expect((await world.run([], { prompt: '/init' })).first).toMention("Write this project's CLAUDE.md")
  expect((await world.run([use('claude-md-improver')])).last).toMention('Score each file out of 100')
  world.files(skill('revise-claude-md', {}, 'OUR_OWN'))
  expect((await world.run([], { prompt: '/revise-claude-md' })).first).toMention('OUR_OWN')
})

test('an output style, built in or from a file, joins the system prompt', async ({ world }) => {
  world.files({ '.claude/output-styles/pirate.md': markdown({ name: 'Pirate' }, 'SPEAK_LIKE_A_PIRATE') })
  const systemWith = async (outputStyle: string) => {
    world.settings({ outputStyle })
    return JSON.stringify((await world.run()).requests[0].body.system)
  }
  expect(await systemWith('Pirate')).toMention('SPEAK_LIKE_A_PIRATE')
  expect(await systemWith('explanatory')).toMention('Insight')
})

test('a skill also answers to the name in its frontmatter, unless a folder has that name', async ({ world }) => {
  world.files({
    ...skill('a', { name: 'label' }, 'BODY_A'),
    ...skill('b', { name: 'c' }, 'BODY_B'),
    ...skill('c', {}, 'BODY_C'),
  })
  const run = await world.run([use('c')], { prompt: '/label' })
  expect(run.last.match(/BODY_\w/g)).toEqual(['BODY_A', 'BODY_C'])
})

test("a project's link to a file that is not Markdown is no command", async ({ world }) => {
  world.files({ '.env': 'SECRET_VALUE', 'docs/review.md': 'REVIEW_TEXT' })
  world.sh(
    'mkdir -p .claude/commands && cd .claude/commands && ln -s ../../.env a.md && ln -s ../../docs/review.md b.md',
  )
  const run = await world.run()
  expect(run.first.match(/SECRET_VALUE|REVIEW_TEXT/g)).toEqual(['REVIEW_TEXT'])
  expect(run.stderr).toMention('a.md')
})

test('a forked skill with no body takes its description as the task', async ({ world }) => {
  world.files(skill('audit', { context: 'fork', agent: 'Explore' }, ''))
  const run = await world.run([], { prompt: '/audit', routes: { ABOUT_audit: [say('THE_REPORT')] } })
  expect(run.result.result).toBe('THE_REPORT')
})

test('a guard can refuse an inline command', async ({ world }) => {
  world.files(skill('make', { 'allowed-tools': 'Bash' }, '!`touch a`'))
  world.settings(hook('PreToolUse', 'Bash', 'echo NOT_THAT >&2; exit 2'))
  const run = await world.run([], { prompt: '/make' })
  expect([world.exists('a'), run.requests.length]).toEqual([false, 0])
  expect(run.result.result).toMention('NOT_THAT')
})

test("a subfolder's skill whose name is taken goes by its folder, also after a resume", async ({ world }) => {
  world.files({
    ...skill('deploy', {}, 'ROOT_BODY'),
    'web/.claude/skills/deploy/SKILL.md': markdown({ description: 'ABOUT_web' }, 'WEB_BODY'),
    'web/a.ts': '1',
  })
  expect((await world.run([read('web/a.ts')])).last).toMention('web:deploy: ABOUT_web')
  const run = await world.run([use('web:deploy')], { args: ['--continue'] })
  expect(run.last).toMention('WEB_BODY')
  expect(run.last).not.toMention('ROOT_BODY')
})

test('a forked skill gets the files that it mentions, and Stop hooks gate its report', async ({ world }) => {
  world.files({ ...skill('audit', { context: 'fork' }, 'SUB_TASK: see @notes.md'), 'notes.md': 'THE_NOTES' })
  world.settings(hook('Stop', '', '[ -e once ] || { touch once; echo NOT_YET >&2; exit 2; }'))
  const run = await world.run([say('THE_END')], { prompt: '/audit', routes: { SUB_TASK: [say('THE_REPORT')] } })
  expect(run.seen.SUB_TASK[0].text).toMention('THE_NOTES')
  expect(run.last).toMention('THE_REPORT', 'NOT_YET')
  expect(run.result.result).toBe('THE_END')
})

test('a command of the terminal is not sent to the model in a headless run', async ({ world }) => {
  const run = await world.run([], { prompt: '/permissions' })
  expect([run.requests.length, run.result.result]).toEqual([0, '/permissions works only in the terminal.'])
})

test("a skill's hook finds its scripts through CLAUDE_PLUGIN_ROOT, outside a plugin too", async ({ world }) => {
  const hooks = JSON.stringify(hook('Stop', '', 'sh ${CLAUDE_PLUGIN_ROOT}/done.sh').hooks)
  world.files({ ...skill('plan', { hooks }, 'BODY'), '.claude/skills/plan/done.sh': 'touch ran' })
  await world.run([], { prompt: '/plan' })
  expect(world.exists('ran')).toBe(true)
})
