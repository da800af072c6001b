import { agent, bash, expect, read, test } from '../support/index.ts'

test('a new hook guards, passes its own test, and keeps the rest of the settings', async ({ world }) => {
  world.settings(
    '{\n  // ours\n  "hooks": { "PreToolUse": [{ "hooks": [{ "type": "command", "command": "touch old" }] }] }\n}\n',
  )
  expect((await world.exec(['new', 'hook', 'no-skip'])).code).toBe(0)
  expect(world.read('.claude/settings.json')).toMention('// ours', 'touch old')
  expect((await world.exec(['test'])).code).toBe(0)
  expect((await world.run([bash('git commit --no-verify')], { allow: 'Bash' })).results[0].text).toMention(
    'commit checks',
  )
  world.files({ '.claude/hooks/no-skip.mjs': '' })
  expect((await world.exec(['test'])).code).toBe(1)
})

test('a new skill, agent and rule all work, and doctor finds no fault in them', async ({ world }) => {
  for (const kind of ['skill', 'agent', 'rule', 'hook']) await world.exec(['new', kind, 'mine'])
  world.files({ 'a.test.ts': '' })
  const run = await world.run([read('a.test.ts'), agent('mine', 'SUB_TASK')], {
    prompt: '/mine api',
    routes: { SUB_TASK: [] },
  })
  expect(run.last).toMention('?? a.test.ts', 'keep to it: api', 'Name each test')
  expect(run.seen.SUB_TASK[0].tools.sort()).toEqual(['Glob', 'Grep', 'Read'])
  expect(JSON.parse((await world.exec(['doctor', '--json'])).stdout).findings).toEqual([])
})

test('a new plugin is valid and passes its own test', async ({ world }) => {
  const { stdout } = await world.exec(['new', 'plugin', 'kit', '--json'])
  expect(JSON.parse(stdout).created).toContain('kit/.claude-plugin/plugin.json')
  expect((await world.exec(['plugin', 'validate', 'kit'])).code).toBe(0)
  expect((await world.exec(['test', '--plugin-dir', 'kit', 'kit/tests'])).code).toBe(0)
})

test('nothing is written over a file, under a bad name, or beside settings that do not parse', async ({ world }) => {
  world.files({ '.claude/rules/mine.md': 'ours', '.claude/settings.json': '{ "hooks": ' })
  for (const [args, message] of [
    [['rule', 'mine'], 'there already'],
    [['rule', '../out'], 'is not a valid name'],
    [['hook', 'mine'], 'settings.json'],
    [['widget', 'mine'], 'hook, skill, agent, rule, plugin'],
  ]) {
    const { code, stderr } = await world.exec(['new', ...args])
    expect([code, stderr]).toEqual([1, expect.stringContaining(message)])
  }
  expect([world.read('.claude/rules/mine.md'), world.exists('.claude/hooks')]).toEqual(['ours', false])
})
