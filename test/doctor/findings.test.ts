// Each fault, and a healthy twin of it that must stay quiet.
import { expect, hook, markdown, test } from '../support/index.ts'
import type { Files } from '../support/world.ts'
import { doctor } from './doctor.ts'

/** The files with the faulty value, then with the healthy one. */
const twins = <T>(build: (value: T) => Files, faulty: T, healthy: T): [Files, Files] => [build(faulty), build(healthy)]

const settings = (value: unknown) => ({ '.claude/settings.json': value })
const on =
  (event: string, matcher = '', extra = {}) =>
  (command: string) =>
    settings(hook(event, matcher, command, extra))
const guard = on('PreToolUse', 'Bash')
const script =
  (event: string, matcher = '') =>
  (text: string) => ({ ...on(event, matcher)('"$CLAUDE_PROJECT_DIR"/g.sh'), 'g.sh': text })
const matching = (event: string) => (matcher: string) => on(event, matcher)('true')
const rules =
  (behavior: string, others = {}) =>
  (rule: string) =>
    settings({ permissions: { [behavior]: [rule], ...others } })
const skill = (fields: object, body = 'Body') => ({
  '.claude/skills/s/SKILL.md': markdown({ description: 'Use to lint', ...fields }, body),
})
const agent = (fields: object) => ({
  ...skill({}),
  '.claude/agents/a.md': markdown({ name: 'a', description: 'd', ...fields }, 'p'),
})
const server = (entry: object) => ({ '.mcp.json': { mcpServers: { github: { command: 'node', ...entry } } } })
const memory = (text: string) => ({
  'CLAUDE.md': `# Notes\n${text}\n`,
  'src/api/users.ts': '',
  'docs/guide.md': 'Guide',
  '.gitignore': 'dist/',
  'package.json': { scripts: { test: 'x', 'lint:all': 'x' } },
})
const TOKEN = `ghp_${'a1B2'.repeat(9)}`

const CASES: [finding: string, Files, Files][] = [
  [
    'settings.json:9: error: The PreToolUse hook cannot start: ./nope.sh does not exist',
    ...twins(guard, './nope.sh', '[ -x ./nope.sh ] && ./nope.sh'),
  ],
  [
    'error: The PreToolUse hook cannot start: h/b.js does not exist',
    ...twins((name) => ({ ...guard(`node h/${name}.js`), 'h/a.js': '' }), 'b', 'a'),
  ],
  ['./g is not executable', ...twins((command) => ({ ...guard(command), g: '#!/bin/sh\n' }), './g', 'sh ./g')],
  [
    'g.sh:1: error: The Stop hook fails: this script has Windows line ends',
    ...twins(script('Stop'), '#!/bin/sh\r\ntrue\r\n', '#!/bin/sh\ntrue\n'),
  ],
  [
    'calls no-such-tool, which is not installed',
    ...twins(guard, 'cat | no-such-tool', 'command -v no-such-tool && no-such-tool; npx fetched-tool'),
  ],
  [
    'g.sh:2: error: The Stop hook calls absent',
    ...twins(script('Stop'), '#!/bin/sh\nx=$(absent -r)', '#!/bin/sh\nabsent() { true; }\nabsent -r'),
  ],
  [
    'g.sh:1: error: The Stop hook calls nolang',
    ...twins(script('Stop'), '#!/usr/bin/env nolang\n', '#!/usr/bin/env node\n'),
  ],
  ['Did you mean "Bash"?', ...twins(matching('PreToolUse'), 'Bsh', 'Edit|Write|MultiEdit')],
  ['Write "mcp__db__.*"', ...twins(matching('PreToolUse'), 'mcp__db', 'mcp__db__.*')],
  ['matchers see only the tool', ...twins(matching('PreToolUse'), 'Bash(git *)', 'Notebook.*')],
  ['"git commit.*" can never match', ...twins(matching('PreToolUse'), 'git commit.*', '.*')],
  ['Did you mean "startup"?', ...twins(matching('SessionStart'), 'start-up', 'startup|resume')],
  ['Stop ignores the matcher', ...twins(matching('Stop'), 'Bash', '*')],
  [
    'A Stop hook with "if" never runs',
    ...twins((event) => on(event, '', { if: 'Bash(ls)' })('true'), 'Stop', 'PreToolUse'),
  ],
  ['no call fits both', ...twins((name) => on('PreToolUse', name, { if: 'Edit(*.ts)' })('true'), 'Bash', 'Write')],
  [
    'PostToolUse comes after the tool has run',
    ...twins(on('PostToolUse'), 'echo "Blocked" >&2; exit 2', 'echo "Fix the lint" >&2; exit 2'),
  ],
  [
    'A SessionStart hook cannot block',
    ...twins((event) => on(event)('test -f ok || exit 2'), 'SessionStart', 'UserPromptSubmit'),
  ],
  ['Nothing waits for an "async" hook', ...twins((async) => on('PreToolUse', '', { async })('exit 2'), true, false)],
  [
    'Reins sets $CLAUDE_FILE_PATH, but Claude Code does not',
    ...twins(guard, 'ls "$CLAUDE_FILE_PATH"', 'CLAUDE_FILE_PATH=$(cat); ls "$CLAUDE_FILE_PATH"'),
  ],
  ['$TOOL_INPUT is never set', ...twins(guard, 'echo "$TOOL_INPUT"', 'TOOL_INPUT=$(cat); echo "$TOOL_INPUT"')],
  ['Exit code 1 is only a failure', ...twins(guard, 'grep -q rm && exit 1', 'grep -q rm && exit 2')],
  [
    'g.sh:3: warning: Reins takes exit code 1',
    ...twins(script('PreToolUse'), '#!/bin/sh\necho "BLOCKED" >&2\nexit 1', '#!/bin/sh\ncd /tmp || exit 1'),
  ],
  [
    'g.sh:2: warning: Exit code 1 is only a failure',
    ...twins((code) => script('PreToolUse')(`#!/bin/sh\ngrep -q rm && exit ${code}`), 1, 2),
  ],
  [
    'g.sh:3: warning: The Stop hook calls gone',
    ...twins((name) => script('Stop')(`#!/bin/sh\nif [ -e go.mod ]; then\n  ${name}\nfi`), 'gone', 'ls'),
  ],
  [
    'comes after the tool has run',
    ...twins((event) => on(event, 'Bash')('grep -q "rm -rf" && exit 2'), 'PostToolUse', 'PreToolUse'),
  ],
  ['A SessionEnd hook cannot block', ...twins((event) => script(event)('#!/bin/sh\nexit 2'), 'SessionEnd', 'Stop')],
  ['the usual permission check still runs', ...twins(guard, 'echo allow; exit 0', 'exit 0')],
  [
    'r.md:2: warning: "globs" means nothing',
    ...twins((key) => ({ '.claude/rules/r.md': markdown({ [key]: 'src/**' }, 'Rule') }), 'globs', 'paths'),
  ],
  [
    'one level too deep',
    ...twins(
      (folder) => ({ [`.claude/skills/${folder}/SKILL.md`]: markdown({ description: 'Use to lint' }, 'Body') }),
      'tools/lint',
      'lint',
    ),
  ],
  ['only as the main agent', ...twins((permissionMode) => agent({ permissionMode }), 'acceptEdits', 'plan')],
  ['Exit code 0 approves nothing', ...twins((event) => on(event)('exit 0'), 'PermissionRequest', 'Stop')],
  [
    'The model never sees what tsc finds',
    ...twins(on('PostToolUse'), 'node tsc 2>&1 | head', 'node tsc >&2 || exit 2'),
  ],
  ['cannot change the prompt', ...twins(on('UserPromptSubmit'), `echo '{"updatedPrompt": "x"}'`, 'echo context')],
  [
    'Reins gives file tools a tool_input.path',
    ...twins((name) => script('PreToolUse', name)('#!/usr/bin/env node\ndata.tool_input?.path'), 'Read', 'Grep'),
  ],
  [
    'there is no MCP server "x"',
    ...twins(
      (name) => ({ ...server({}), ...on('Stop', '', { type: 'mcp_tool', server: name, tool: 't' })('') }),
      'x',
      'github',
    ),
  ],
  ['settings.json:3: warning: Reins reads "stop" as "Stop"', ...twins((event) => on(event)('true'), 'stop', 'Stop')],
  ['comments or trailing commas', ...twins(settings, '{"model": "a",}', '{"model": "a"}')],
  ['settings.json:2: error: Not valid JSON', ...twins(settings, '{\n"model"}', '{}')],
  ['It belongs in CLAUDE.md', ...twins((key) => settings({ [key]: 'Be brief' }), 'instructions', 'language')],
  [
    'Reins does not support auto mode',
    ...twins((key) => settings({ [key]: { allow: ['x'] } }), 'autoMode', 'somethingNew'),
  ],
  ['Reins does not support cron tools', ...twins(rules('allow'), 'CronCreate', 'Monitor')],
  [
    'settings.json:4: error: The deny rule "WebFetch(https://a.test)" can never match',
    ...twins(rules('deny'), 'WebFetch(https://a.test)', 'WebFetch(domain:a.test)'),
  ],
  ['Write Read(//etc/passwd)', ...twins(rules('deny'), 'Read(/etc/passwd)', 'Read(//etc/passwd)')],
  ['":*" counts only at the end', ...twins(rules('deny'), 'Bash(git:* push)', 'Bash(curl * | sh)')],
  ['"*" may stand only after', ...twins(rules('allow'), 'mcp__*', 'mcp__db__*')],
  [
    'Did you mean "github"?',
    ...twins((rule) => ({ ...server({}), ...rules('deny')(rule) }), 'mcp__gihub', 'mcp__jira'),
  ],
  [
    'shadowed by the deny rule "Bash(git:*)"',
    ...twins(rules('allow', { deny: ['Bash(git:*)'] }), 'Bash(git log *)', 'Bash(gitk *)'),
  ],
  [
    'shadowed by the ask rule "Edit(./src/**)"',
    ...twins(rules('allow', { ask: ['Edit(./src/**)'] }), 'Edit(src/a/*)', 'Edit(**)'),
  ],
  ['"Bash(*)" is over-broad', ...twins(rules('allow'), 'Bash(*)', 'Bash(npm test *)')],
  ['"Bash(python3:*)" is over-broad', ...twins(rules('allow'), 'Bash(python3:*)', 'Bash(python3 -m pytest:*)')],
  [
    'SKILL.md:3: warning: "argument-hint" opens with [',
    ...twins((hint) => skill({ 'argument-hint': hint }), '[a', '[a] [b]'),
  ],
  ['has no usable description', ...twins((description) => skill({ description }), '', 'Use when: a build fails')],
  ['there is no agent "explor"', ...twins((name) => skill({ context: 'fork', agent: name }), 'explor', 'Explore')],
  ['Reins has a built-in Bash agent', ...twins((name) => skill({ context: 'fork', agent: name }), 'Bash', 'Plan')],
  [
    'approves tools and restricts none',
    ...twins((key) => skill({ [key]: 'Bash' }, 'Never edit files.'), 'allowed-tools', 'disallowed-tools'),
  ],
  [
    'a.md:4: warning: The agent a names the unknown tool "Gerp"',
    ...twins((tools) => agent({ tools }), 'Read, Gerp', 'Read, LS, Task, mcp__x'),
  ],
  ['a.md:4: error: The agent a starts without the skill "t"', ...twins((skills) => agent({ skills }), 't', '[s]')],
  ['"outputStyle" names "Terse"', ...twins((outputStyle) => settings({ outputStyle }), 'Terse', 'Explanatory')],
  ['uses ${NOT_SET}, which is not set', ...twins((value) => server({ args: [value] }), '${NOT_SET}', '${NOT_SET:-x}')],
  [
    '.mcp.json:6: error: "mcpServers.github.env.A" holds a literal secret',
    ...twins((A) => server({ env: { A } }), TOKEN, '${HOME}'),
  ],
  [
    'headers.Authorization" holds',
    ...twins((value) => server({ headers: { Authorization: `Bearer ${value}` } }), 'k3j4h5g6f7d8', 'YOUR_TOKEN'),
  ],
  [
    'The MCP server "github" calls no-such-server',
    ...twins((command) => server({ command }), 'no-such-server', 'node'),
  ],
  ['Nothing reads this file', ...twins((name) => ({ [name]: {} }), '.claude/.mcp.json', '.mcp.json')],
  [
    'CLAUDE.md:2: warning: The import @docs/gone.md',
    ...twins(memory, 'See @docs/gone.md', 'See @docs/guide.md and @types/node'),
  ],
  [
    'r.md:1: warning: Something stands above',
    ...twins((top) => ({ '.claude/rules/r.md': `${top}---\npaths: a/**\n---\nRule` }), '# r.md\n', ''),
  ],
  [
    'CLAUDE.md:2: warning: src/db/old.ts does not exist',
    ...twins(
      memory,
      'Queries: `src/db/old.ts`.',
      '`api/users.ts`, `dist/a.js`, and/or `src/**/*.ts`, https://a.test/b.md',
    ),
  ],
  [
    'sub/CLAUDE.md:1: warning: lib/ does not exist',
    ...twins((text) => ({ 'sub/CLAUDE.md': text, 'sub/own/a': '' }), 'See `lib/`', 'See `own/`'),
  ],
  [
    'has no script "lint"',
    ...twins(memory, '```\nnpm run lint\n```', 'npm test, `yarn lint:all`, `npm run <name>`, bun run a.ts'),
  ],
  [
    'CLAUDE.md:2: warning: A stale TODO',
    ...twins(memory, '- TODO: document the API', 'Leave no TODO comments. Write `TODO(name):`.'),
  ],
  [
    'CLAUDE.md:201: warning: The file has 201 lines',
    ...twins((count) => ({ 'CLAUDE.md': 'Line\n'.repeat(count) }), 201, 200),
  ],
]

test.for(CASES)('%s', async ([finding, faulty, healthy], { world }) => {
  world.files(faulty)
  const found = await doctor(world)
  expect(found.lines).toEqual([expect.stringContaining(finding)])
  expect(found.code).toBe(found.lines[0].includes(': error: ') ? 1 : 0)

  world.sh('git clean -fdxq')
  world.files(healthy)
  expect(await doctor(world)).toMatchObject({ lines: [], code: 0 })
})
