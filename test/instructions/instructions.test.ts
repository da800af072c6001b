import { findMentions } from '../../src/extensions/instructions/mentions.ts'
import { agent, expect, markdown, read, test, together } from '../support/index.ts'

const times = (text: string, part: string) => text.split(part).length - 1

test.for([
  ['See @a.md, (@b.md) and **@c.md**.', ['a.md', 'b.md', 'c.md']],
  ['@"two words.md" @two\\ more.md', ['two words.md', 'two more.md']],
  ['me@example.com `@a` <!-- @b -->\n```\n@c\n```\n~~~\n@d\n~~~\n@e', ['e']],
  ['````\n```\n@a\n```\n````\n@b\n```\n@c', ['b']],
])('mentions in %j', ([text, mentions]) => {
  expect(findMentions(text)).toEqual(mentions)
})

test('even a trusted project cannot pull in a file from elsewhere, by import or by link', async ({ world }) => {
  world.home({ 'one.txt': 'PRIVATE_ONE', 'two.txt': 'PRIVATE_TWO', 'three.txt': 'PRIVATE_THREE' })
  world.files({ 'CLAUDE.md': 'OWN_TEXT @~/one.txt @linked.md' })
  world.sh('ln -s ~/two.txt linked.md && ln -s ~/three.txt CLAUDE.local.md')
  const run = await world.run()
  expect(run.first).toMention('OWN_TEXT')
  expect(run.first).not.toMention('PRIVATE_')
  expect(run.stderr).toMention('one.txt', 'two.txt', 'three.txt', 'Read rule')
  expect((await world.run([], { allow: 'Read(~/*.txt)' })).first).toMention(
    'PRIVATE_ONE',
    'PRIVATE_TWO',
    'PRIVATE_THREE',
  )
})

test('imports that the user approved in Claude Code are followed, and shared rules once there is trust', async ({
  world,
}) => {
  world.home({ 'mine.md': 'MY_NOTES', 'shared/style.md': 'SHARED_RULE', '.claude.json': {} })
  world.files({ 'CLAUDE.md': '@~/mine.md' })
  world.sh('mkdir .claude && ln -s ~/shared .claude/rules')
  const loaded = async () => (await world.run()).first.match(/MY_NOTES|SHARED_RULE/g)
  const remember = (project: object) => world.home({ '.claude.json': { projects: { [world.dir]: project } } })
  expect(await loaded()).toBeNull()
  remember({ hasTrustDialogAccepted: true })
  expect(await loaded()).toEqual(['SHARED_RULE'])
  remember({ hasClaudeMdExternalIncludesApproved: true })
  expect(await loaded()).toEqual(['MY_NOTES', 'SHARED_RULE'])
})

test('a denied file is read neither as an import nor through a link', async ({ world }) => {
  world.files({ 'CLAUDE.md': 'OWN_TEXT @.env', '.env': 'SECRET_VALUE' })
  world.settings({ permissions: { deny: ['Read(.env)'] } })
  world.sh('ln -s .env CLAUDE.local.md')
  const run = await world.run()
  expect(run.first).not.toMention('SECRET_VALUE')
  expect(run.stderr).toMention('a permission rule')
})

test('imports go four files deep, and comments are left out except in code', async ({ world }) => {
  world.files({ 'CLAUDE.md': '\uFEFF<!-- HIDDEN_NOTE -->\r\n@1.md\r\n```\r\n<!-- SHOWN_NOTE -->\r\n```\r\n' })
  for (const n of [1, 2, 3, 4, 5]) world.files({ [`${n}.md`]: `DEPTH_${n} @${n + 1}.md` })
  const { first } = await world.run()
  expect(first).toMention('DEPTH_4', 'SHOWN_NOTE')
  expect(first).not.toMention('DEPTH_5', 'HIDDEN_NOTE')
})

test('a file that is too large or not UTF-8 is named, and one in lower case loads', async ({ world }) => {
  world.files({
    'claude.md': 'LOWER_CASE',
    'CLAUDE.local.md': 'x'.repeat(5 << 20),
    '.claude/CLAUDE.md': Buffer.from('wide', 'utf16le'),
  })
  const run = await world.run()
  expect(run.first).toMention('LOWER_CASE')
  expect(run.stderr).toMention('4 MB', 'UTF-8')
})

test('AGENTS.md gives way to CLAUDE.md, and a link between them loads once', async ({ world }) => {
  world.files({ 'AGENTS.md': 'AGENTS_TEXT', 'CLAUDE.local.md': 'LOCAL_TEXT' })
  expect((await world.run()).first).not.toMention('AGENTS_TEXT')
  world.sh('ln -s AGENTS.md CLAUDE.md && echo @AGENTS.md >> CLAUDE.local.md')
  expect(times((await world.run()).first, 'AGENTS_TEXT')).toBe(1)
})

test('excludes and setting sources leave files out', async ({ world }) => {
  world.home({ '.claude/rules/a.md': 'USER_RULE' })
  world.files({ 'CLAUDE.md': 'PROJECT_TEXT', 'CLAUDE.local.md': 'LOCAL_TEXT', '.claude/rules/old/a.md': 'OLD_RULE' })
  world.settings({ claudeMdExcludes: ['**/rules/old/**'] })
  const { first } = await world.run([], { args: ['--setting-sources', 'user,project'] })
  expect(first).toMention('USER_RULE', 'PROJECT_TEXT')
  expect(first).not.toMention('LOCAL_TEXT', 'OLD_RULE')
})

test('rules and folder files load once, for the files that they cover, also after a resume', async ({ world }) => {
  world.files({
    '.claude/rules/root.md': markdown({ paths: '/*.ts' }, 'ROOT_ONLY'),
    '.claude/rules/list.md': markdown({ paths: 'docs/**, *.{ts,tsx}' }, 'ANY_TS'),
    '.claude/rules/titled.md': '# titled.md\n---\npaths:\n  - "web/**"\n---\nWEB_ONLY',
    'api/.claude/rules/own.md': markdown({ paths: '["v1/**"]' }, 'API_V1'),
    'api/CLAUDE.md': 'API_NOTES',
    'api/v1/a.ts': '1',
    'api/v1/b.ts': '2',
  })
  world.sh('ln -s . .claude/rules/loop')
  await world.run([together(read('api/v1/a.ts'), read('api/v1/b.ts'))])
  const { last } = await world.run([read('api/v1/a.ts')], { args: ['--continue'] })
  expect(['ANY_TS', 'API_V1', 'API_NOTES', 'ROOT_ONLY', 'WEB_ONLY'].map((part) => times(last, part))).toEqual([
    1, 1, 1, 0, 0,
  ])
})

test("Claude Code's memory index is read in place, by the main agent alone", async ({ world }) => {
  const lines = Array.from({ length: 250 }, (_, n) => `- MEMORY_${n + 1}.`).join('\n')
  world.home({ [`.claude/projects/${world.dir.replace(/[^A-Za-z0-9]/g, '-')}/memory/MEMORY.md`]: lines })
  const run = await world.run([agent('general-purpose', 'SUB_TASK')], { routes: { SUB_TASK: [] } })
  expect(run.first).toMention('MEMORY_200.')
  expect(run.first).not.toMention('MEMORY_201.')
  expect(run.seen.SUB_TASK[0].text).not.toMention('MEMORY_1.')
})

test('two CLAUDE.md files with the same text each bring their own imports', async ({ world }) => {
  world.files({ 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'ROOT_RULES' })
  world.files({ 'web/CLAUDE.md': '@AGENTS.md', 'web/AGENTS.md': 'WEB_RULES' })
  expect((await world.run([], { cwd: 'web' })).first).toMention('ROOT_RULES', 'WEB_RULES')
})

test("the notes that MEMORY.md points to can be read, and Explore gets a folder's instructions", async ({ world }) => {
  const folder = `.claude/projects/${world.dir.replace(/[^A-Za-z0-9]/g, '-')}/memory`
  world.home({ [`${folder}/MEMORY.md`]: 'See build.md', [`${folder}/build.md`]: 'THE_NOTE' })
  world.files({ 'web/CLAUDE.md': 'WEB_RULES', 'web/a.ts': '1' })
  const script = [read(world.homePath(`${folder}/build.md`)), agent('Explore', 'SUB_TASK')]
  const run = await world.run(script, { routes: { SUB_TASK: [read('web/a.ts')] } })
  expect(run.results[0].text).toMention('THE_NOTE')
  expect(run.seen.SUB_TASK[1].text).toMention('WEB_RULES')
})

test("a subfolder's instructions that cannot be read are named at once", async ({ world }) => {
  world.files({ 'web/CLAUDE.md': Buffer.from('\uFEFFrules', 'utf16le'), 'web/a.ts': '1' })
  expect((await world.run([read('web/a.ts')], { format: 'text' })).stderr).toMention('web/CLAUDE.md')
})

test("autoMemoryDirectory moves MEMORY.md, and a project's needs trust", async ({ world }) => {
  world.home({ 'notes/MEMORY.md': 'THE_INDEX' })
  world.settings({ autoMemoryDirectory: '~/notes' })
  expect((await world.run()).first).toMention('THE_INDEX')
  world.home({ '.claude.json': {} })
  const { code, stderr } = await world.run()
  expect([code, stderr]).toEqual([1, expect.stringContaining('autoMemoryDirectory')])
})
