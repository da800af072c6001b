import { after, bash, expect, hook, read, say, test, write } from '../support/index.ts'

test('user, parent, project and local files load, general first', async ({ world }) => {
  world.home({ '.claude/CLAUDE.md': 'M_USER' })
  world.files({ 'CLAUDE.md': 'M_PARENT', 'app/CLAUDE.md': 'M_PROJECT', 'app/CLAUDE.local.md': 'M_LOCAL' })
  const run = await world.run([], { cwd: 'app' })
  expect(run.first.match(/M_[A-Z]+/g)).toEqual(['M_USER', 'M_PARENT', 'M_PROJECT', 'M_LOCAL'])
})

test('imports nest, survive a cycle and are not taken from code', async ({ world }) => {
  world.files({
    '.claude/CLAUDE.md': 'See @../docs/a.md and `@../docs/no.md`',
    'docs/a.md': 'DOC_A @b.md',
    'docs/b.md': 'DOC_B @a.md',
    'docs/no.md': 'DOC_NO',
  })
  const { first } = await world.run()
  expect(first).toMention('DOC_A', 'DOC_B')
  expect(first).not.toMention('DOC_NO')
})

test('a folder’s file loads when a file there is read', async ({ world }) => {
  world.files({ 'api/CLAUDE.md': 'API_NOTES', 'api/a.ts': '1' })
  const run = await world.run([read(world.path('api/a.ts'))])
  expect(run.first).not.toMention('API_NOTES')
  expect(run.last).toMention('API_NOTES')
})

test('rules load always, or when their paths match', async ({ world }) => {
  world.files({
    '.claude/rules/all.md': 'RULE_ALL',
    '.claude/rules/api.md': '---\npaths:\n  - "src/api/**/*.{ts,js}"\n---\nRULE_API',
    'src/api/v1/a.ts': '1',
    'src/b.ts': '2',
  })
  const run = await world.run([read(world.path('src/b.ts')), read(world.path('src/api/v1/a.ts'))])
  expect(run.first).toMention('RULE_ALL')
  expect(run.requests[1].text).not.toMention('RULE_API')
  expect(run.last).toMention('RULE_API')
})

test('a path rule loads when a matching file is created', async ({ world }) => {
  world.files({ '.claude/rules/api.md': '---\npaths: ["src/**"]\n---\nRULE_API' })
  const run = await world.run([write(world.path('src/new.ts'))], { allow: 'Write' })
  expect(run.last).toMention('RULE_API')
})

test('AGENTS.md loads where there is no CLAUDE.md', async ({ world }) => {
  world.files({ 'AGENTS.md': 'AGENTS_NOTES' })
  const run = await world.run()
  expect(run.first).toMention('AGENTS_NOTES')
})

test('a mention in the prompt attaches the file', async ({ world }) => {
  world.files({ 'schema.sql': 'SCHEMA_BODY' })
  const run = await world.run([], { prompt: 'look at @schema.sql please' })
  expect(run.first).toMention('SCHEMA_BODY')
})

test('bare skips instruction files', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'M_PROJECT' })
  const run = await world.run([], { prompt: 'PROMPT_WORD', args: ['--bare'] })
  expect(run.first).toMention('PROMPT_WORD')
  expect(run.first).not.toMention('M_PROJECT')
})

test('compact summarises, fires PreCompact and reads CLAUDE.md afresh', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'OLD_RULE' })
  world.settings(hook('PreCompact', 'manual', 'touch compacting'))
  await world.run([bash('echo NOISY_OUTPUT'), say('one')])
  await world.run([say('two')], { args: ['--continue'] })
  world.files({ 'CLAUDE.md': 'NEW_RULE' })
  const run = await world.run([say('THE_SUMMARY')], { prompt: '/compact KEEP_THIS', args: ['--continue'] })
  expect(run.first).toMention('KEEP_THIS')
  const { first } = await world.run([], { args: ['--continue'] })
  expect(first).toMention('THE_SUMMARY', 'NEW_RULE')
  expect(first).not.toMention('NOISY_OUTPUT', 'OLD_RULE')
  expect(world.exists('compacting')).toBe(true)
})

test('a context overflow compacts and goes on', async ({ world }) => {
  const run = await world.run([
    bash('echo 1'),
    bash('echo 2'),
    bash('echo 3'),
    after(['too-long'], say('THE_SUMMARY')),
    say('THE_SUMMARY'),
  ])
  expect(run.last).toMention('THE_SUMMARY')
  expect(run.code).toBe(0)
  expect(run.events.some((event) => event.subtype === 'compact_boundary')).toBe(true)
})

test('a path rule is still in context after compaction', async ({ world }) => {
  world.files({ '.claude/rules/api.md': '---\npaths: ["src/**"]\n---\nRULE_API', 'src/a.ts': '1' })
  const run = await world.run([
    read(world.path('src/a.ts')),
    bash('echo 2'),
    bash('echo 3'),
    after(['too-long'], say('THE_SUMMARY')),
    say('THE_SUMMARY'),
  ])
  expect(run.last).toMention('THE_SUMMARY', 'RULE_API')
})
