import { skillsBelow } from '../../src/setup/definitions/nested-skills.ts'
import { expect, markdown, test } from '../support/index.ts'
import { load, names, reported } from './load.ts'

const agent = (name: string, body: string, fields = {}) => markdown({ name, description: 'd', ...fields }, body)

test('each kind has its own precedence, and the losers are listed', async ({ world }) => {
  const folder = (body: string) => ({
    '.claude/skills/s/SKILL.md': body,
    '.claude/agents/any-name.md': agent('a', body),
    '.claude/output-styles/o.md': body,
  })
  world.home({ ...folder('user'), '.claude/commands/c.md': 'command' })
  world.files({
    ...folder('root'),
    '.claude/skills/c/SKILL.md': 'skill',
    'sub/.claude/agents/a.md': agent('a', 'near'),
  })
  const setup = await load(world, { cwd: world.path('sub') })
  expect(setup.skills.map(({ name, body }) => [name, body])).toEqual([
    ['s', 'user'],
    ['c', 'skill'],
  ])
  expect([setup.agents[0].prompt, setup.outputStyles[0].prompt]).toEqual(['near', 'root'])
  expect(setup.shadowed).toHaveLength(5)
  const flagged = await load(world, { agents: { a: { description: 'd', prompt: 'flag', tools: ['Read'] } } })
  expect(flagged.agents).toMatchObject([{ prompt: 'flag', tools: [{ tool: 'Read' }] }])
})

test('every field of a skill loads from frontmatter that is not valid YAML', async ({ world }) => {
  const lines = [
    '\uFEFF<!-- the path of this file -->',
    '---',
    'description: Use when: a build fails',
    'when_to_use: "After CI"',
    'argument-hint: [--dry-run] [--target VERSION]',
    'arguments: job step',
    'allowed-tools: Bash(git diff *), Bash(${CLAUDE_SKILL_DIR}/run *) read',
    'disallowed_tools: [Edit, Write]',
    'disable-model-invocation: Yes',
    'context: fork',
    'effort: high',
    'paths:',
    '  - **/*.{ts,tsx}',
    'hooks:',
    '  Stop:',
    '    - hooks:',
    '        - {type: command, command: check, once: true}',
    '---',
    'Fix $arguments.',
    '```php',
    'run($arguments);',
    '```',
  ]
  world.files({ '.claude/skills/fix/SKILL.md': lines.join('\r\n') })
  const setup = await load(world)
  expect(setup.skills).toMatchObject([
    {
      description: 'Use when: a build fails After CI',
      argumentHint: '[--dry-run] [--target VERSION]',
      argumentNames: ['job', 'step'],
      allowedTools: [
        { specifier: 'git diff *' },
        { specifier: `${world.path('.claude/skills/fix')}/run *` },
        { tool: 'Read' },
      ],
      disallowedTools: [{ tool: 'Edit' }, { tool: 'Write' }],
      modelInvocable: false,
      forkAgent: 'general-purpose',
      effort: 'high',
      paths: ['**/*.{ts,tsx}'],
      hooks: [{ event: 'Stop', once: true, origin: { line: 14 } }],
      body: 'Fix $ARGUMENTS.\n```php\nrun($arguments);\n```',
    },
  ])
  expect(setup.problems.map(({ severity }) => severity)).toEqual(['note', 'note', 'note', 'note'])
})

test('links are followed, a target loads once, and a loop ends', async ({ world }) => {
  world.files({ 'real/skills/a/SKILL.md': '# First paragraph\n\nMore', 'real/commands/db/up.md': 'Up' })
  world.sh('ln -s real .claude && cd real && ln -s a skills/b && ln -s loop skills/loop && ln -s .. commands/db/back')
  const setup = await load(world)
  expect(setup.skills.map(({ name, description }) => [name, description])).toEqual([
    ['a', 'First paragraph'],
    ['db:up', 'Up'],
  ])
  expect(reported(setup)).toEqual([expect.stringContaining('skills/loop: This link leads nowhere')])
})

test('a malformed definition is named with its line, and costs nothing else', async ({ world }) => {
  world.files({
    '.claude/agents/README.md': 'About these agents',
    '.claude/agents/escape.md': agent('../x', 'body'),
    '.claude/agents/good.md': agent('good', 'body', { maxTurns: 'many', tools: 'Read, Task(a, b)' }),
    '.claude/agents/nameless.md': markdown({ description: 'd' }, 'body'),
    '.claude/skills/hooked/SKILL.md': '---\ndescription: d\nhooks:\n  Stop:\n    - a: [\n---\nbody',
    '.claude/skills/loose.md': markdown({ description: 'd' }, 'body'),
    '.claude/skills/open/SKILL.md': '---\ndescription: d\nbody',
  })
  const setup = await load(world)
  expect([names(setup.agents), names(setup.skills)]).toEqual([['good'], ['hooked', 'open']])
  expect(setup.agents[0].tools).toMatchObject([{ tool: 'Read' }, { tool: 'Agent', specifier: 'a, b' }])
  expect(reported(setup)).toHaveLength(6)
  expect(reported(setup).join('\n')).toMention(
    'escape.md:1: This agent is skipped',
    'good.md:4: "maxTurns" is ignored',
    'nameless.md:1: This agent is skipped',
    '"hooks" is not valid YAML',
    'Move it to loose/SKILL.md',
    'open/SKILL.md:1: The frontmatter is never closed',
  )
})

test('a plugin’s parts are namespaced, and its agents get no powers of their own', async ({ world }) => {
  world.files({
    'kit/skills/dir/SKILL.md': markdown({ name: 'label' }, 'body'),
    'kit/commands/ship.md': 'body',
    'kit/agents/team/x.md': agent('lead', 'body', { permissionMode: 'bypassPermissions' }),
    'kit/agents/plain.md': 'body',
    'kit/.lsp.json': { go: { command: '${CLAUDE_PLUGIN_ROOT}/ls', extensionToLanguage: { '.go': 'go' } } },
    'kit/bin/tool.sh': '',
    'kit/settings.json': { agent: 'kit:plain' },
  })
  const setup = await load(world, { pluginDirs: ['kit'] })
  expect([names(setup.skills), names(setup.agents)]).toEqual([
    ['kit:dir', 'kit:ship'],
    ['kit:plain', 'kit:team:lead'],
  ])
  expect([setup.agents[1].permissionMode, setup.settings.agent]).toEqual([undefined, 'kit:plain'])
  expect(setup.skills[0].alias).toBe('kit:label')
  expect(setup.lspServers[0].command).toBe(world.path('kit/ls'))
  expect(setup.env.PATH).toBe(`${process.env.PATH}:${world.path('kit/bin')}`)
})

test('aliases that loop or multiply cost nothing but their own field', async ({ world }) => {
  const levels = Array.from({ length: 12 }, (_, at) => `  - &a${at + 1} [${Array(8).fill(`*a${at}`)}]`)
  const lines = ['---', 'description: &self [*self]', 'paths:', '  - &a0 [x]', ...levels, 'model: haiku', '---']
  world.files({ '.claude/skills/s/SKILL.md': lines.join('\n') })
  expect((await load(world)).skills).toMatchObject([{ model: 'haiku' }])
})

test('skillOverrides hides or shortens a skill', async ({ world }) => {
  world.files({ '.claude/commands/a.md': 'A', '.claude/commands/b.md': 'B', '.claude/commands/c.md': 'C' })
  world.settings({ skillOverrides: { a: 'off', b: 'name-only', c: 'user-invocable-only' } })
  expect((await load(world)).skills).toMatchObject([
    { name: 'b', description: '' },
    { name: 'c', modelInvocable: false },
  ])
})

test('a nested skill that grants access waits for trust in its own folder', async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.files({
    'pkg/.claude/skills/plain/SKILL.md': 'body',
    'pkg/.claude/skills/strong/SKILL.md': markdown({ 'allowed-tools': 'Bash' }, 'body'),
  })
  const setup = await load(world)
  expect(names(skillsBelow(world.path('pkg'), setup))).toEqual(['plain'])
  expect(reported(setup)).toEqual([expect.stringContaining('The skill strong is not loaded')])
  await world.exec(['trust'], { cwd: 'pkg' })
  expect(names(skillsBelow(world.path('pkg'), setup))).toEqual(['plain', 'strong'])
})

test('among commands, a folder with a SKILL.md is one command', async ({ world }) => {
  const files = ['f/SKILL.md', 'f/reference.md', 'f/sub/x.md', 'g/h/SKILL.md']
  world.files(Object.fromEntries(files.map((name) => [`.claude/commands/${name}`, 'body'])))
  const { slash_commands } = (await world.run()).init
  expect(slash_commands.filter((name) => /^[fg]\b/.test(name)).sort()).toEqual(['f', 'f:sub:x', 'g:h'])
})

test('among commands, a folder with a SKILL.md is one command, but the top folder keeps its others', async ({
  world,
}) => {
  const files = ['SKILL.md', 'plain.md', 'db/SKILL.md', 'db/notes.md']
  world.files(Object.fromEntries(files.map((file) => [`.claude/commands/${file}`, 'Text'])))
  expect(names((await load(world)).skills).sort()).toEqual(['SKILL', 'db', 'plain'])
})
