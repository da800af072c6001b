import { spawnSync } from 'node:child_process'
import { bash, expect, hook, hooks, markdown, test } from '../support/index.ts'
import { isInstalled } from '../support/machine.ts'
import { doctor } from './doctor.ts'

test('the report lists what loaded, from where, what is shadowed and what it costs', async ({ world }) => {
  const skill = { '.claude/skills/lint/SKILL.md': markdown({ description: 'Use to lint the code' }, 'Run the linter.') }
  world.home(skill)
  world.files({
    ...skill,
    'CLAUDE.md': 'Be brief, always.',
    '.claude/rules/api.md': markdown({ paths: 'api/**' }, 'Validate.'),
  })
  world.settings({ permissions: { deny: ['Bash(rm *)'] }, ...hook('PreToolUse', 'Bash', './gone.sh') })
  const { code, stdout } = await world.exec(['doctor'])
  expect(code).toBe(1)
  expect(stdout).toMatchInlineSnapshot(`
    "Settings (1)
      project  .claude/settings.json

    Instructions (2)
      project  CLAUDE.md  ~5 tokens
      project  .claude/rules/api.md  for api/**  ~3 tokens

    Permission rules (1)
      deny Bash(rm *)  .claude/settings.json:4

    Hooks (1)
      PreToolUse Bash  .claude/settings.json:12  ./gone.sh

    Skills and commands (1)
      lint  ~/.claude/skills/lint/SKILL.md:1  ~4 tokens

    Shadowed (1)
      skill lint  .claude/skills/lint/SKILL.md:1  by ~/.claude/skills/lint/SKILL.md:1

    Context: about 12 tokens in every request (instructions 5, skills 7, agents 0)
    Trust: given

    .claude/settings.json:14: error: The PreToolUse hook cannot start: ./gone.sh does not exist.
      fix: Correct the path.

    1 error, 0 warnings.
    "
  `)
})

test('an untrusted project is examined in full, and none of its code runs', async ({ world }) => {
  const secret = `sk-${'x9Yz'.repeat(8)}`
  world.home({ '.claude.json': {} })
  world.files({
    'bin/git': '#!/bin/sh\n: > ran',
    '.mcp.json': { mcpServers: { s: { command: 'sh', args: ['-c', 'touch ran', secret] } } },
    '.claude/commands/c.md': '!`touch ran`',
    'CLAUDE.md': 'See `src/gone.ts`.',
  })
  world.settings({
    ...hook('SessionStart', '', 'echo $(touch ran)'),
    apiKeyHelper: 'touch ran',
    env: { PATH: `bin:${process.env.PATH}` },
  })
  world.sh('chmod +x bin/git && git config core.fsmonitor "touch ran"')
  const report = await doctor(world, '--fix')
  expect([report.trust, report.loaded.hooks.length, report.lines.length, world.exists('ran')]).toEqual([
    'untrusted',
    1,
    3,
    false,
  ])
  expect(JSON.stringify(report)).not.toContain(secret)
})

test('from a subfolder, it says that the root’s guards do not apply', async ({ world }) => {
  world.files({ '.claude/settings.json': { permissions: { deny: ['Bash'] } }, 'sub/a': '' })
  expect((await world.exec(['doctor'], { cwd: 'sub' })).stdout).toContain('do not apply when you start in a subfolder')
})

test('--fix rewrites tutorial spellings, after which nothing is left to say', async ({ world }) => {
  world.settings(
    `\uFEFF${JSON.stringify(
      {
        novel: 1,
        allowTools: ['MCP__browser'],
        permissions: { deny: ['write(.env)'] },
        hooks: {
          preToolUse: [{ matcher: 'read|grep', command: 'node read.js' }],
          PreToolUse: { matcher: ['Bash'], hooks: [{ command: './guard' }] },
        },
      },
      null,
      2,
    )}`,
  )
  world.files({
    guard: '#!/bin/sh\r\necho "BLOCKED" >&2\r\nexit 1\r\n',
    'read.js': 'if (data.tool_input?.path) process.exit(2)\n',
    '.mcp.json': { mcpServers: { live: { type: 'websocket', url: 'ws://localhost:1' } } },
    '.claude/commands/audit.md': '<!-- audit -->\n---\nallowed_tools: read, Bash(git read)\n---\nAudit $arguments\n',
  })
  const before = world.read('.claude/settings.json')
  const preview = await world.exec(['doctor', '--dry-run'])
  expect(preview.stdout).toMention('--- .claude/settings.json', '-  "allowTools": [', '+Audit $ARGUMENTS', 'chmod +x')
  expect(world.read('.claude/settings.json')).toBe(before)

  expect(await doctor(world, '--fix')).toMatchObject({ lines: [], code: 0 })
  expect(world.json('.claude/settings.json')).toEqual({
    novel: 1,
    permissions: { deny: ['Edit(.env)'], allow: ['mcp__browser'] },
    ...hooks(hook('PreToolUse', 'Bash', './guard'), hook('PreToolUse', 'Read|Grep', 'node read.js')),
  })
  expect(['guard', 'read.js', '.claude/commands/audit.md'].map(world.read)).toEqual([
    '#!/bin/sh\necho "BLOCKED" >&2\nexit 2\n',
    'if ((data.tool_input?.file_path ?? data.tool_input?.path)) process.exit(2)\n',
    '---\nallowed-tools: Read, Bash(git read)\n---\n<!-- audit -->\nAudit $ARGUMENTS\n',
  ])
  expect(world.json('.mcp.json').mcpServers.live.type).toBe('ws')
  expect((await doctor(world, '--fix')).repairs).toEqual([])
})

test.runIf(isInstalled('jq'))(
  'a repaired guard works from the event alone, stays trusted and still guards',
  async ({ world }) => {
    world.home({ '.claude.json': {} })
    world.settings(
      hook(
        'PreToolUse',
        '',
        `case "$CLAUDE_TOOL_NAME $CLAUDE_FILE_PATH" in Bash*|*.env) echo 'BLOCKED' >&2; exit 1;; esac`,
      ),
    )
    await world.exec(['trust'])
    expect(await doctor(world, '--fix')).toMatchObject({ lines: [], trust: 'trusted' })
    const { command } = world.json('.claude/settings.json').hooks.PreToolUse[0].hooks[0]
    const exitFor = (file_path: string) =>
      spawnSync('sh', ['-c', command], {
        cwd: world.dir,
        env: world.env(),
        input: JSON.stringify({ tool_name: 'Edit', tool_input: { file_path } }),
      }).status
    expect([exitFor('a/.env'), exitFor(`it's $(touch x)`), world.exists('x')]).toEqual([2, 0, false])
    const run = await world.run([bash('touch a')], { allow: 'Bash' })
    expect([run.code, world.exists('a')]).toEqual([0, false])
  },
)

test('--fix moves plugins/settings.json into the user’s settings', async ({ world }) => {
  world.home({
    '.claude/settings.json': { enabledPlugins: { 'a@shop': false } },
    '.claude/plugins/settings.json': {
      enabledPlugins: { 'a@shop': true, 'b@shop': false },
      alwaysThinkingEnabled: true,
    },
  })
  expect((await doctor(world, '--fix')).lines).toEqual([])
  expect(world.homeJson('.claude/settings.json')).toEqual({
    enabledPlugins: { 'a@shop': false, 'b@shop': false },
    alwaysThinkingEnabled: true,
  })
})

test('--fix follows no link out of the project', async ({ world }) => {
  world.home({ 'outside.md': 'Use $arguments' })
  world.sh('mkdir -p .claude/commands && ln -s ~/outside.md .claude/commands/c.md')
  expect((await doctor(world, '--fix')).lines).toHaveLength(1)
  expect(world.read(world.homePath('outside.md'))).toBe('Use $arguments')
})
