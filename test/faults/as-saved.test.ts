// A whole set-up, saved as editors and people save it, does what the clean one does.
import { bash, call, expect, hook, mcpServer, read, test, type World, write } from '../support/index.ts'

const json = (value: object) => `${JSON.stringify(value, null, 2)}\n`
const FILES = {
  '.claude/settings.json': json({
    permissions: { allow: ['Bash', 'Write', 'Skill', 'mcp__s'], deny: ['Bash(touch denied)'] },
    ...hook('PreToolUse', 'Write', 'echo GUARDED >&2; exit 2'),
  }),
  '.mcp.json': json({ mcpServers: { s: mcpServer() } }),
  '.claude/skills/s/SKILL.md':
    '---\ndescription: Café SKILL_ABOUT\ndisallowed-tools:\n  - Bash(touch limited)\n---\nSKILL_BODY\n',
  '.claude/agents/a.md': '---\nname: a\ndescription: AGENT_ABOUT\ntools: Read\n---\nbody\n',
  '.claude/rules/r.md': '---\npaths:\n  - "elsewhere/**"\n---\nSCOPED_RULE\n',
  'CLAUDE.md': '# Café RULE\n\n@more.md\n\n```\n@never.md\n```\n',
  'more.md': 'IMPORTED\n',
  'never.md': 'IN_CODE\n',
}

type Save = (text: string, name: string) => string | Buffer
const saveAll = (world: World, save: Save) =>
  world.files(Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, save(text, name)])))

test.for<[string, Save]>([
  ['clean', (text) => text],
  ['with a byte order mark and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with mixed line ends', (text) => text.replace(/\n(.*\n)/g, '\r\n$1')],
  ['with spaces at the ends of lines', (text) => text.replaceAll('\n', ' \t\n')],
  ['with no final line break', (text) => text.trimEnd()],
  ['with blank lines around it', (text) => `\n\n${text}\n\n`],
  ['indented with tabs', (text) => text.replaceAll('  ', '\t')],
  [
    'with comments and trailing commas',
    (text, name) =>
      name.endsWith('.json')
        ? `// ours\n${text.replace(/\n( *[}\]])/g, ',\n$1')}`
        : text.replace('---\n', '$&# ours\n'),
  ],
])('a set-up saved %s works', async ([, save], { world }) => {
  saveAll(world, save)
  const script = [
    bash('touch free'),
    bash('touch denied'),
    write('guarded'),
    call('mcp__s__echo', { text: 'hi' }),
    call('Skill', { skill: 's' }),
    bash('touch limited'),
  ]
  const run = await world.run(script)
  expect(['free', 'denied', 'guarded', 'limited'].filter(world.exists)).toEqual(['free'])
  expect(run.last).toMention('Café RULE', 'IMPORTED', 'Café SKILL_ABOUT', 'AGENT_ABOUT', 'SKILL_BODY', 'echo:hi')
  expect(run.last).not.toMention('SCOPED_RULE', 'IN_CODE', '\uFEFF')
})

test.for(['utf16le', 'latin1'] as const)('a file saved as %s is named, with the fix', async (encoding, { world }) => {
  const save = (text: string) => Buffer.from(encoding === 'latin1' ? text : `\uFEFF${text}`, encoding)
  world.files({
    '.mcp.json': save(json({ mcpServers: { café: mcpServer() } })),
    'CLAUDE.md': save(FILES['CLAUDE.md']),
    '.claude/skills/s/SKILL.md': save(FILES['.claude/skills/s/SKILL.md']),
  })
  const warnings = (await world.run()).stderr.split('\n').filter((line) => line.includes('UTF-8'))
  expect(warnings.join()).toMention('.mcp.json', 'CLAUDE.md', 'SKILL.md')

  world.settings(save(json({ permissions: { deny: ['Read(café)'] } })))
  const { code, stderr } = await world.run()
  expect([code, stderr]).toEqual([1, expect.stringMatching(/settings\.json.*UTF-8/)])
})

test.for([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a deny rule with accents in %s holds for a name in %s', async ([ruleForm, nameForm], { world }) => {
  const names = ['clé.txt', 'privé/a.txt'].map((name) => name.normalize(nameForm))
  world.files(Object.fromEntries(names.map((name) => [name, 'SECRET_VALUE'])))
  world.settings({ permissions: { deny: ['Read(clé.*)', 'Read(./privé/**)'].map((rule) => rule.normalize(ruleForm)) } })
  expect((await world.run(names.map((name) => read(name)))).last).not.toMention('SECRET_VALUE')
})
