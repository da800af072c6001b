import { readdirSync } from 'node:fs'
import { bash, expect, hook, hooks, mcpServer, printJson, test, type World } from '../support/index.ts'

const explain = async (world: World, ...args: string[]) =>
  JSON.parse((await world.exec(['explain', ...args, '--json'])).stdout)
const preToolUse = (fields: object) => printJson({ hookSpecificOutput: { hookEventName: 'PreToolUse', ...fields } })

test('it names the decision, each part, and the rule with its file and line', async ({ world }) => {
  world.files({ '.claude/settings.json': '{\n"permissions": {\n"deny": [\n"Bash(git push *)"\n]}}' })
  const rule = { text: 'Bash(git push *)', file: world.path('.claude/settings.json'), line: 4 }
  expect(await explain(world, 'Bash', 'ls && git push --force')).toMatchObject({
    decision: 'deny',
    mode: 'default',
    rule,
    parts: [
      { text: 'ls', decision: 'allow' },
      { text: 'git push --force', decision: 'deny', rule },
    ],
  })
  const { stdout, code } = await world.exec(['explain', 'bash', 'git push'])
  expect(stdout).toMention('deny: `git push`', 'settings.json:4', 'none match')
  expect(code).toBe(0)
})

test('it runs no call, hook or server, and keeps no transcript', async ({ world }) => {
  world.settings({
    permissions: { allow: ['Bash', 'mcp__s'] },
    ...hooks(
      hook('PreToolUse', 'Bash', 'touch hooked'),
      hook('SessionStart', '', 'touch hooked'),
      hook('PreToolUse', 'Edit', 'true'),
    ),
  })
  world.files({ '.mcp.json': { mcpServers: { s: mcpServer(`pidfile=${world.path('served')}`) } } })
  expect(await explain(world, 'Bash', 'touch ran')).toMatchObject({
    decision: 'allow',
    hooks: [{ event: 'PreToolUse', label: 'touch hooked', skipped: '--run-hooks runs it' }],
  })
  expect((await explain(world, 'mcp__s__echo', '{"text":"a"}')).decision).toBe('allow')
  expect(['ran', 'hooked', 'served'].filter(world.exists)).toEqual([])
  expect(readdirSync(world.homePath('.reins'))).not.toContain('projects')
})

test('with --run-hooks it agrees with a real run', async ({ world }) => {
  const when = (word: string, action: string) => `if grep -q ${word}; then ${action}; fi`
  world.settings({
    permissions: { deny: ['Bash(mkdir *)'] },
    ...hooks(
      hook('PreToolUse', 'Bash', [
        when('blocked', 'echo NOT_THIS >&2; exit 2'),
        when('approved', preToolUse({ permissionDecision: 'allow' })),
        when('confirmed', preToolUse({ permissionDecision: 'ask' })),
        when('rewritten', preToolUse({ permissionDecision: 'allow', updatedInput: { command: 'mkdir rewritten' } })),
      ]),
      hook(
        'PermissionRequest',
        'Bash',
        when(
          'requested',
          printJson({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } }),
        ),
      ),
    ),
  })
  const names = ['blocked', 'approved', 'rewritten', 'requested', 'plain', 'confirmed-requested']
  const explained = []
  for (const name of names) explained.push(await explain(world, 'Bash', `touch ${name}`, '--run-hooks'))
  expect(explained.map(({ decision }) => decision)).toEqual(['deny', 'allow', 'deny', 'allow', 'ask', 'ask'])
  expect(explained[0].hooks[0]).toMatchObject({ verdict: 'block', exitCode: 2, durationMs: expect.any(Number) })
  expect(explained[4].suggestions).toEqual(['Bash(touch *)'])
  expect(names.filter(world.exists)).toEqual([])
  await world.run(names.map((name) => bash(`touch ${name}`)))
  expect(names.filter(world.exists)).toEqual(['approved', 'requested'])
})

test('it takes any tool, by its main argument or as JSON, and the flags of a run', async ({ world }) => {
  world.settings({ permissions: { deny: ['Read(.env)', 'Agent(Explore)', 'WebFetch(domain:*.test)'] } })
  const questions = [
    [['Read', '.env'], 'deny'],
    [['Agent', 'Explore'], 'deny'],
    [['WebFetch', 'https://a.test/'], 'deny'],
    [['Write', '{"file_path":"a","content":"b"}'], 'ask'],
    [['Edit', 'a', '--permission-mode', 'acceptEdits'], 'allow'],
    [['Bash', 'make', '--allowedTools', 'Bash(make)'], 'allow'],
    [['Bash', 'rm -rf ~', '--permission-mode', 'bypassPermissions'], 'ask'],
    [['Write', 'a', '--agent', 'Explore'], 'deny'],
    [['Bash', 'make', '--settings', '{"sandbox":{"enabled":true}}'], 'allow'],
  ] as const
  for (const [args, decision] of questions)
    expect([args, (await explain(world, ...args)).decision]).toEqual([args, decision])
})

test('a wrong question, or an untrusted project, gets a clear error', async ({ world }) => {
  const errorFor = async (...args: string[]) => {
    const { code, stderr } = await world.exec(['explain', ...args])
    return `${code} ${stderr}`
  }
  expect(await errorFor('Bsh', 'ls')).toMention('1 ', 'Did you mean "Bash"')
  expect(await errorFor('Write', '{"file_path": ')).toMention('1 ', 'JSON object')
  expect(await errorFor('Bash')).toMention('1 ', 'command')
  world.home({ '.claude.json': {} })
  world.settings(hook('PreToolUse', 'Bash', 'touch hooked'))
  expect(await errorFor('Bash', 'ls', '--run-hooks')).toMention('1 ', '--trust')
  expect(world.exists('hooked')).toBe(false)
})
