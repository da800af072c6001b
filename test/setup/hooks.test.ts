import { matchingHooks } from '../../src/extensions/hooks/match.ts'
import { expect, hook, hooks, test } from '../support/index.ts'
import { load, reported } from './load.ts'

test.for([
  ['read|grep', 'Read|Grep'],
  ['edit, write', 'Edit, Write'],
  ['^(bash|task)$', '^(Bash|Agent)$'],
  ['MCP__db__.*|bash', 'mcp__db__.*|Bash'],
  [['Edit', 'Write'], 'Edit|Write'],
  ['mcp__fs__(read|write)', 'mcp__fs__(read|write)'],
  ['mcp__.*__write.*', 'mcp__.*__write.*'],
  ['*', undefined],
])('the matcher %j is read as %s', async ([matcher, expected], { world }) => {
  world.settings({ hooks: { preToolUse: [{ matcher, command: 'guard' }] } })
  const [read] = (await load(world)).hooks
  expect([read.event, read.matcher, read.handler]).toEqual([
    'PreToolUse',
    expected,
    { type: 'command', command: 'guard' },
  ])
})

test('every type of handler is read with its options', async ({ world }) => {
  const handlers = [
    { type: 'command', command: 'node', args: ['${CLAUDE_PROJECT_DIR}/a.js'], timeout: '5', if: 'Bash(rm *)' },
    { type: 'http', url: 'http://localhost/x', headers: { A: '$A' }, allowedEnvVars: ['A'], onFailure: 'continue' },
    { type: 'mcp_tool', server: 's', tool: 't', input: { a: 1 } },
    { type: 'prompt', prompt: 'p', continueOnBlock: true },
    { type: 'agent', prompt: 'p', statusMessage: 'Checking' },
  ]
  world.settings({ hooks: { PreToolUse: [{ hooks: handlers }] } })
  const setup = await load(world)
  expect(reported(setup)).toEqual([])
  expect(setup.hooks).toMatchObject([
    {
      handler: { args: ['${CLAUDE_PROJECT_DIR}/a.js'] },
      timeoutSeconds: 5,
      if: { specifier: 'rm *' },
      origin: { line: 6 },
    },
    { handler: { type: 'http', allowedEnvVars: ['A'] }, onFailure: 'continue' },
    { handler: handlers[2] },
    { handler: handlers[3] },
    { handler: { type: 'agent' }, statusMessage: 'Checking' },
  ])
})

test.for([
  [hook('PreToolUsage', '', 'x'), 'Did you mean "PreToolUse"?'],
  [hook('PreToolUse', '*.ts', 'x'), 'not a valid regular expression'],
  [hook('PreToolUse', '', ''), '"command"'],
  [hook('PreToolUse', '', 'x', { type: 'comand' }), 'Did you mean "command"?'],
  [hook('PreToolUse', '', 'x', { if: 'Bash(a) || Bash(b)' }), 'not one permission rule'],
  [hook('PreToolUse', '', 'x', { shell: 'powershell' }), 'PowerShell'],
  [hook('SessionStart', '', 'x', { type: 'prompt', prompt: 'p' }), 'no hooks of type "prompt"'],
  [{ hooks: { PreToolUse: ['./guard.sh'] } }, 'must be an object'],
])('a bad hook is skipped and named, and its neighbour stays: %j', async ([bad, message], { world }) => {
  world.settings(hooks(bad as ReturnType<typeof hook>, hook('PreToolUse', 'Bash', 'good')))
  const setup = await load(world)
  expect(setup.hooks.map(({ handler }) => handler)).toEqual([{ type: 'command', command: 'good' }])
  expect(reported(setup)).toEqual([expect.stringMatching(/^error .claude\/settings.json:\d+: /)])
  expect(reported(setup)[0]).toContain(message)
})

test('a guard with a bad option still guards', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'guard', { timeout: 'soon' }))
  const setup = await load(world)
  expect([setup.hooks.length, setup.hooks[0].timeoutSeconds]).toEqual([1, undefined])
  expect(reported(setup)[0]).toContain('runs without its "timeout"')
})

test('a hook in two settings files is kept once, and a plugin’s copy apart', async ({ world }) => {
  const settings = hook('Stop', '', 'same')
  world.home({ '.claude/settings.json': settings })
  world.files({ '.claude/settings.json': settings, 'kit/hooks/hooks.json': settings })
  const setup = await load(world, { pluginDirs: ['kit'] })
  const running = matchingHooks({ event: 'Stop', hooks: setup.hooks, input: () => ({}), directory: world.dir })
  expect(running.map(({ origin }) => origin.scope)).toEqual(['project', 'plugin'])
})

test('a plugin’s options reach a server, but a secret never the model, and none a shell', async ({ world }) => {
  const userConfig = { key: { sensitive: true, default: 'SECRET' }, team: { default: 'a; b' } }
  world.files({
    'kit/.claude-plugin/plugin.json': { name: 'kit', userConfig },
    'kit/hooks/hooks.json': hook('Stop', '', 'notify ${user_config.team}'),
    'kit/.mcp.json': { s: { command: 'serve', args: ['${user_config.key}'] } },
    'kit/agents/a.md': '${user_config.team} ${user_config.key} ${CLAUDE_PLUGIN_ROOT}',
  })
  const setup = await load(world, { pluginDirs: ['kit'] })
  expect(setup.mcpServers).toMatchObject([{ transport: { args: ['SECRET'] }, display: 'serve ${user_config.key}' }])
  expect(setup.agents[0].prompt).toBe(`a; b \${user_config.key} ${world.path('kit')}`)
  expect(reported(setup)).toEqual([expect.stringContaining('a shell would interpret')])
})
