import { changedStamps } from '../../src/setup/stamps.ts'
import { expect, hook, markdown, test } from '../support/index.ts'
import { load, names, reported, ruleTexts } from './load.ts'

test('an empty project has nothing in it, and needs no trust', async ({ world }) => {
  world.home({ '.claude.json': {} })
  expect(await load(world)).toMatchObject({ rules: [], hooks: [], problems: [], trust: { state: 'unneeded' } })
})

test('the highest layer wins a value, lists are joined and objects merge by key', async ({ world }) => {
  const layer = (name: string, keys: string) => ({
    model: name,
    fallbackModel: [name],
    claudeMdExcludes: [name, 'shared'],
    env: Object.fromEntries([...keys].map((key) => [key, name])),
  })
  world.home({ '.claude/settings.json': { ...layer('user', 'ABCDE'), language: 'Welsh' } })
  world.home({ 'managed/managed-settings.json': layer('managed', 'E') })
  world.files({
    '.claude/settings.json': layer('project', 'BCDE'),
    '.claude/settings.local.json': layer('local', 'CDE'),
  })
  const setup = await load(world, { settings: JSON.stringify(layer('flag', 'DE')), env: { A: 'shell' } })
  expect(setup.env).toMatchObject({ A: 'user', B: 'project', C: 'local', D: 'flag', E: 'managed' })
  expect(setup.settings).toEqual({
    model: 'managed',
    language: 'Welsh',
    fallbackModel: ['managed'],
    claudeMdExcludes: ['user', 'shared', 'project', 'local', 'flag', 'managed'],
  })
  expect((await load(world, { settingSources: ['user'] })).env).toMatchObject({ B: 'user', C: 'user', E: 'managed' })
})

test('a later managed drop-in outranks an earlier one and the main file', async ({ world }) => {
  world.home({
    'managed/managed-settings.json': { model: 'main', language: 'main', agent: 'main' },
    'managed/managed-settings.d/10.json': { model: 'ten', language: 'ten' },
    'managed/managed-settings.d/20.json': { model: 'twenty' },
  })
  expect((await load(world)).settings).toEqual({ model: 'twenty', language: 'ten', agent: 'main' })
})

test('a rule knows its line and the folder that its slash stands for', async ({ world }) => {
  const settings = { permissions: { deny: ['Read(/a)', 'Write(/b)'] }, sandbox: { filesystem: { denyRead: ['x'] } } }
  world.home({ '.claude/settings.json': settings })
  world.files({ 'ci/extra.json': settings })
  const setup = await load(world, { settings: 'ci/extra.json', allowedTools: ['task(Explore) bash (git\u00A0log *)'] })
  expect(setup.rules.map(({ tool, specifier, anchor, origin }) => [tool, specifier, anchor, origin.line])).toEqual([
    ['Read', '/a', world.path('ci'), 4],
    ['Edit', '/b', world.path('ci'), 5],
    ['Read', '/a', world.homePath('.claude'), 4],
    ['Edit', '/b', world.homePath('.claude'), 5],
    ['Agent', 'Explore', world.dir, undefined],
    ['Bash', 'git log *', world.dir, undefined],
  ])
  expect(setup.settings.sandbox?.filesystem?.denyRead).toEqual([world.homePath('.claude/x'), world.path('ci/x')])
})

test('from a subfolder, local settings come from the root and shared ones from the folder itself', async ({
  world,
}) => {
  const deny = (tool: string) => ({ permissions: { deny: [tool] } })
  world.files({ '.claude/settings.json': deny('Grep'), '.claude/settings.local.json': deny('Glob') })
  world.files({ 'sub/.claude/settings.json': deny('Edit') })
  expect(ruleTexts(await load(world, { cwd: world.path('sub') }))).toEqual(['deny Glob', 'deny Edit'])
})

test('one bad entry is named with its line, and costs nothing else', async ({ world }) => {
  world.settings({
    model: 5,
    language: 'Welsh',
    permissions: { deny: ['Bash(rm *', 'Bash(sudo *)', 'Bsh(dd *)'], defaultMode: 'acceptEdit' },
    sandbox: { network: { deniedDomains: [1, 'example.test'] } },
    env: { GOOD: 1, BAD: {} },
  })
  const setup = await load(world)
  expect(setup.settings).toMatchObject({ language: 'Welsh', sandbox: { network: { deniedDomains: ['example.test'] } } })
  expect([ruleTexts(setup)[0], setup.configuredVariables]).toEqual(['deny Bash(sudo *)', ['GOOD']])
  expect(reported(setup).join('\n')).toMention(
    'settings.json:2: "model" is skipped',
    'settings.json:6: "Bash(rm *" is not a valid rule',
    'Did you mean "Bash"?',
    'Did you mean "acceptEdits"?',
    '"BAD" is skipped',
  )
})

test.for([
  ['{"permission": {"deny": ["Bash"]}}', 'Did you mean "permissions"?'],
  ['{"permissions": {"Deny": ["Bash"]}}', 'Did you mean "deny"?'],
  ['{"Hooks": {"Stop": []}}', 'Did you mean "hooks"?'],
  ['{"permissions": {"deny": ["Bash:*"]}}', 'not a valid rule'],
  ['{"deny": ["Bash"]}', 'It belongs in "permissions"'],
  ['{"PreToolUse": [{}]}', 'It belongs in "hooks"'],
  ['{"permissions": ["Bash"]}', '"permissions" must be an object'],
  ['{"permissions": {"deny": ["Bash"],\n"deny": []}}', ':2: "deny" appears twice'],
  ['{"allowManagedHooksOnly": true}', 'only in managed settings'],
  ['{"permissions": {"defaultMode": "auto"}}', '"auto" mode'],
  ['{"env": {"CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS": "1"}}', 'agent teams'],
  ['{"forceLoginMethod": "claudeai"}', 'subscription log-in'],
  ['{"sandbox": {"credentials": {"files": [{}]}}}', '"sandbox.credentials.files" is skipped'],
  [`{"model": ${'['.repeat(300)}`, 'nested more than 200 levels'],
  ['[]', 'fatal .claude/settings.json:1: Settings must be a JSON object'],
  ['{\n"model": "a"\n"agent": "b"}', 'fatal .claude/settings.json:3: Not valid JSON: comma expected'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'fatal .claude/settings.json: The file is not UTF-8'],
])('%s is not passed over in silence', async ([text, message], { world }) => {
  world.settings(text)
  expect(reported(await load(world)).join('\n')).toContain(message)
})

test.for(['', '{}', '{"$schema": "x", "spinnerTipsEnabled": true, "theme": "dark", "hooks": [], "model": null}'])(
  'settings of "%s" draw no remark',
  async (text, { world }) => {
    world.settings(text)
    expect(reported(await load(world))).toEqual([])
  },
)

test.for([
  { settings: 'missing.json' },
  { settings: '{broken' },
  { addDirs: ['missing'] },
  { agents: '{"a": {"description": "no prompt"}}' },
  { mcpConfig: ['missing.json'] },
  { disallowedTools: ['Bash(rm *'] },
])('the flag value %j is fatal', async (options, { world }) => {
  expect((await load(world, options)).problems.map(({ severity }) => severity)).toEqual(['fatal'])
})

test('managed policy can shut out the grants, hooks and agents of others, but never their guards', async ({
  world,
}) => {
  const frontmatter = { 'allowed-tools': 'Bash', hooks: JSON.stringify(hook('Stop', '', 'skill').hooks) }
  world.settings({
    permissions: { allow: ['Bash'], deny: ['Grep'] },
    statusLine: { command: 'x' },
    ...hook('Stop', '', 'project'),
  })
  world.files({
    '.claude/skills/s/SKILL.md': markdown(frontmatter, 'body'),
    '.claude/agents/a.md': markdown({ name: 'a', description: 'd' }, 'body'),
  })
  const policy = {
    allowManagedPermissionRulesOnly: true,
    allowManagedHooksOnly: true,
    strictPluginOnlyCustomization: ['agents'],
  }
  world.home({
    'managed/managed-settings.json': { ...policy, permissions: { allow: ['Read'] }, ...hook('Stop', '', 'managed') },
  })
  const setup = await load(world, { allowedTools: ['Edit'] })
  expect(ruleTexts(setup)).toEqual(['allow Read', 'deny Grep'])
  expect(setup.hooks.map(({ handler }) => handler)).toEqual([{ type: 'command', command: 'managed' }])
  expect([setup.skills[0].hooks, setup.skills[0].allowedTools, names(setup.agents)]).toEqual([[], [], []])
  expect(setup.settings.statusLine).toBeUndefined()
})

test('disableAllHooks spares managed hooks, unless it is managed itself', async ({ world }) => {
  world.settings({ disableAllHooks: true, ...hook('Stop', '', 'project') })
  const managedSettings = hook('Stop', '', 'managed')
  expect((await load(world, { managedSettings })).hooks).toHaveLength(1)
  expect((await load(world, { managedSettings: { ...managedSettings, disableAllHooks: true } })).hooks).toEqual([])
})

test('settings behind a dead link are reported', async ({ world }) => {
  world.sh('mkdir .claude && ln -s moved.json .claude/settings.json')
  expect(reported(await load(world))).toEqual([expect.stringContaining('behind a dead link')])
})

test('stamps notice a new, a changed and a removed file', async ({ world }) => {
  world.files({ '.claude/skills/a/SKILL.md': 'one', '.claude/agents/README.md': 'notes' })
  const setup = await load(world)
  expect(changedStamps(setup)).toEqual([])
  world.files({ '.claude/settings.json': {}, '.claude/skills/a/SKILL.md': 'three' })
  world.sh('rm -r .claude/agents')
  const changed = (kind: 'settings' | 'definitions') => changedStamps(setup, kind).map(({ path }) => path)
  expect(changed('settings')).toEqual([world.path('.claude/settings.json')])
  expect(changed('definitions')).toEqual(
    expect.arrayContaining([world.path('.claude/skills/a/SKILL.md'), world.path('.claude/agents')]),
  )
})

test('spaces around a specifier do not count, and an empty one grants nothing', async ({ world }) => {
  world.settings({ permissions: { allow: ['Bash( ls * )', 'Bash( )'] } })
  expect((await load(world)).rules.map(({ specifier }) => specifier)).toEqual(['ls *'])
})
