import { chmodSync } from 'node:fs'
import { expect, hook, hooks, test, type World } from '../support/index.ts'

const CASES = `# What our guards must do
- name: no force push
  tool: Bash
  input: git push --force
  expect: deny
  reason: rewrite history
- { tool: Bash, input: touch ran, expect: allow }
- { tool: Read, input: .env, expect: deny }
- { tool: Write, input: { file_path: a.txt, content: x }, mode: acceptEdits, expect: allow }
- { event: Stop, env: { RED: '1' }, expect: block, reason: tests fail }
- { event: Stop, expect: allow }
- { event: UserPromptSubmit, input: my password is x, expect: block }
- { event: PostToolUse, input: { tool_name: Edit, tool_input: a.ts }, expect: block }
`

function guarded(world: World) {
  world.files({
    'guard.sh': '#!/bin/sh\nif grep -q -e --force; then echo "do not rewrite history" >&2; exit 2; fi\n',
    '.claude/tests/guards.yaml': CASES,
  })
  world.settings({
    permissions: { allow: ['Bash'], deny: ['Read(.env)'] },
    ...hooks(
      hook('PreToolUse', 'Bash', './guard.sh'),
      hook('Stop', '', '[ -z "$RED" ] || { echo tests fail >&2; exit 2; }'),
      hook('Stop', '', '', { type: 'prompt', prompt: 'Is it done?', command: undefined }),
      hook('UserPromptSubmit', '', '! grep -q password || exit 2'),
      hook('PostToolUse', 'Edit', 'exit 2', { if: 'Edit(*.ts)' }),
    ),
  })
}

test('cases go through the real hooks and rules, with no model, and no call runs', async ({ world }) => {
  guarded(world)
  const { stdout, code } = await world.exec(['test'])
  expect(stdout).toMention('.claude/tests/guards.yaml', '✓ no force push', '✓ deny: Read .env', '8 passed, 0 failed')
  expect([code, world.exists('ran'), world.exists('a.txt')]).toEqual([0, false, false])
})

test('it fails when a guard stops guarding', async ({ world }) => {
  guarded(world)
  chmodSync(world.path('guard.sh'), 0o644)
  const { stdout, code } = await world.exec(['test'])
  expect(stdout).toMention('✗ no force push', 'guards.yaml:2: Expected deny, but got ask', './guard.sh', '2 failed')
  expect(code).toBe(1)
})

test('a hook that crashes fails even a case that expects allow', async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'exit 1'))
  world.files({ 'one.yml': '\uFEFF- tool: Bash\r\n  input: ls\r\n  expect: allow\r\n' })
  const { stdout, code } = await world.exec(['test', 'one.yml', '--json'])
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { passed: 0, failed: 1, results: [{ line: 1, expected: 'allow', actual: 'allow', hooks: [{ verdict: 'error' }] }] },
  ])
})

test.for([
  ['- tool: Bash\n  input: [ls\n', 'not valid YAML'],
  ['# nothing yet\n', 'cases.yaml'],
  [
    '- { tool: Bash, input: ls, expect: allow }\n- { tool: Bash, expct: deny }',
    'cases.yaml:2: There is no key "expct". Did you mean "expect"?',
  ],
  ['- { event: stop, expect: block }', 'Did you mean "Stop"?'],
  ['- { tool: Bash, input: ls, expect: block }', 'allow, ask or deny'],
  ['- { input: ls, expect: deny }', 'either `tool` or `event`'],
])('a malformed file fails and says why: %j', async ([text, message], { world }) => {
  world.files({ 'cases.yaml': text })
  const { stderr, code } = await world.exec(['test', 'cases.yaml'])
  expect(stderr).toMention(message)
  expect(code).toBe(1)
})

test('having no cases is a failure, and so is a call to a tool that does not exist', async ({ world }) => {
  expect(await world.exec(['test'])).toMatchObject({ code: 1, stderr: expect.stringContaining('.claude/tests') })
  world.files({ '.claude/tests/a.yaml': '- { tool: Shell, input: ls, expect: deny }' })
  expect(await world.exec(['test'])).toMatchObject({ code: 1, stdout: expect.stringContaining('no tool named Shell') })
})

test('a case that passes names the hooks that it could not run', async ({ world }) => {
  world.settings({ hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Is it done?' }] }] } })
  world.files({ '.claude/tests/a.yaml': '- { event: Stop, expect: allow }' })
  expect((await world.exec(['test'])).stdout).toMention('✓', 'Is it done?', 'not run: it needs a model')
})
