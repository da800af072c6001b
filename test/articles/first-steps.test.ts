import { expect, hook, markdown, test, write } from '../support/index.ts'

test.for([
  ['login', '/login'],
  ['auth login', 'There is no command "auth"'],
  ['config list', 'settings.json'],
  ['update', 'with npm'],
  ['plugn install kit', 'Did you mean `reins plugin`'],
  ['fix the build', 'put it in quotes: "fix the build"'],
  ['-p update the docs', 'put it in quotes: "update the docs"'],
  ['--trust mcp list', 'A command comes before any flag: reins mcp list'],
  ['--chrome', 'Reins does not support --chrome'],
])('`reins %s` says what to type, and sends nothing', async ([line, advice], { world }) => {
  const model = await world.serve()
  const { code, stderr } = await world.exec(line.split(' '), { env: model.env })
  expect([code, model.requests]).toEqual([1, []])
  expect(stderr).toMention(advice)
})

test('`reins help` is --help, but after -p any word is a prompt', async ({ world }) => {
  expect(await world.exec(['help'])).toEqual(await world.exec(['--help']))
  expect((await world.run([], { prompt: 'update' })).result.result).toBe('done')
})

test('doctor names a plugin that was dropped into the cache, and its advice works', async ({ world }) => {
  world.home({
    '.claude/plugins/cache/kit/.claude-plugin/plugin.json': { name: 'kit' },
    '.claude/plugins/cache/kit/commands/hello.md': 'KIT_GREETING',
  })
  expect((await world.exec(['doctor'])).stdout).toMention('This plugin does not load', '.claude/skills')
  world.sh('mkdir ~/.claude/skills && mv ~/.claude/plugins/cache/kit ~/.claude/skills')
  expect((await world.run([], { prompt: '/kit:hello' })).first).toMention('KIT_GREETING')
})

test('a rule written with a colon is shown in its right form', async ({ world }) => {
  world.settings({ permissions: { allow: ['Edit:*'], deny: ['Bash:rm *'] } })
  expect((await world.exec(['doctor'])).stdout).toMention('Write "Edit", which', 'Write "Bash(rm *)"')
})

test('doctor names a skill whose inline command would be refused, and its advice works', async ({ world }) => {
  const body = '!`git status`\n!`gh issue view $ARGUMENTS --json title`'
  world.files({ '.claude/commands/fix.md': body })
  const [finding, ...others] = JSON.parse((await world.exec(['doctor', '--json'])).stdout).findings
  expect([finding.line, others]).toEqual([2, []])
  expect(finding.message).toMention('The skill fix will not load')
  world.files({ '.claude/commands/fix.md': markdown({ 'allowed-tools': /Bash\(.*\)/.exec(finding.fix)?.[0] }, body) })
  expect((await world.exec(['doctor'])).stdout).toMention('No faults found')
})

test('a skill that teaches inline commands loads, with its examples as written', async ({ world }) => {
  const body = 'Write this:\n```markdown\nTests: !`touch $1`\nOn: !`echo RAN`\n```\nNow: !`echo LIVE`'
  world.files({ '.claude/commands/teach.md': body, '.claude/commands/after.md': `${body}\n!\`touch x\`` })
  const run = await world.run([], { prompt: '/teach a b' })
  expect(run.first).toMention('Tests: !`touch $1`', 'On: RAN', 'Now: LIVE')
  expect([(await world.run([], { prompt: '/after' })).code, world.exists('b')]).toEqual([1, false])
})

test.for([
  '[ "$CLAUDE_TOOL_NAME" == Write ]',
  '[ "${CLAUDE_TOOL_NAME/W/}" = rite ]',
  '[ "${CLAUDE_TOOL_NAME:1}" = rite ]',
])('a guard written for the sh of macOS holds here: %s', async (condition, { world }) => {
  world.settings(hook('PreToolUse', 'Write', `if ${condition}; then echo GUARDED >&2; exit 2; fi`))
  expect((await world.run([write('a')], { allow: 'Write' })).results[0].text).toMention('refused this call: GUARDED')
})
