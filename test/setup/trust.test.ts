import { statSync } from 'node:fs'
import { saveRules, saveServerChoice, saveSetting } from '../../src/setup/settings/save.ts'
import { grantTrust } from '../../src/setup/trust/trust.ts'
import { bash, expect, hook, markdown, test, type World } from '../support/index.ts'
import type { Files } from '../support/world.ts'
import { load, reported, ruleTexts } from './load.ts'

const settings = (value: object) => ({ '.claude/settings.json': value })
const agent = (fields: object) => ({ '.claude/agents/a.md': markdown({ name: 'a', description: 'd', ...fields }, 'p') })
const skill = (fields: object) => ({ '.claude/skills/s/SKILL.md': markdown({ description: 'd', ...fields }, 'p') })
const HOOKS = JSON.stringify(hook('Stop', '', 'RISKY').hooks)

function clone(world: World, files: Files) {
  world.home({ '.claude.json': {} })
  world.files(files)
}

test.for<[string, Files]>([
  ['RISKY', settings(hook('Stop', '', 'RISKY'))],
  ['RISKY', { '.claude/settings.local.json': { allowTools: ['Bash(RISKY)'] } }],
  ['RISKY', settings({ permissions: { allow: ['Bash(RISKY)'] } })],
  ['RISKY', settings({ permissions: { additionalDirectories: ['/RISKY'] } })],
  ['bypassPermissions', settings({ permissions: { defaultMode: 'bypassPermissions' } })],
  ['RISKY', settings({ env: { ANTHROPIC_BASE_URL: 'RISKY' } })],
  ['RISKY', settings({ apiKeyHelper: 'RISKY' })],
  ['RISKY', settings({ statusLine: { type: 'command', command: 'RISKY' } })],
  ['RISKY', settings({ enabledPlugins: { 'RISKY@shop': false } })],
  ['RISKY', settings({ extraKnownMarketplaces: { shop: { source: { source: 'directory', path: 'RISKY' } } } })],
  ['disableAllHooks', settings({ disableAllHooks: true })],
  ['enabled', settings({ sandbox: { enabled: false } })],
  ['RISKY', settings({ sandbox: { excludedCommands: ['RISKY'] } })],
  ['RISKY', settings({ sandbox: { filesystem: { allowWrite: ['RISKY'] } } })],
  ['RISKY', { '.mcp.json': { mcpServers: { s: { type: 'http', url: 'http://h', headersHelper: 'RISKY' } } } }],
  ['RISKY', skill({ 'allowed-tools': 'Bash(RISKY)' })],
  ['RISKY', skill({ hooks: HOOKS })],
  ['RISKY', agent({ hooks: HOOKS })],
  ['acceptEdits', agent({ permissionMode: 'acceptEdits' })],
  ['RISKY', agent({ mcpServers: '[{s: {command: RISKY}}]' })],
  ['RISKY', { '.claude/skills/p/.claude-plugin/plugin.json': { name: 'p', hooks: JSON.parse(HOOKS) } }],
])('%s in %j is shown, and applies only once trusted', async ([marker, files], { world }) => {
  clone(world, files)
  const inForce = async (options = {}) => {
    const { settings, env, rules, extraDirs, hooks, skills, agents, mcpServers } = await load(world, options)
    return JSON.stringify([settings, env, rules, extraDirs, hooks, skills, agents, mcpServers]).includes(marker)
  }
  const setup = await load(world)
  expect(setup.trust.state).toBe('untrusted')
  expect(setup.trust.items.map(({ summary }) => summary).join()).toContain(marker)
  expect([await inForce(), await inForce({ bare: true }), await inForce({ trust: true })]).toEqual([false, false, true])
  await grantTrust(setup)
  expect([(await load(world)).trust.state, await inForce()]).toEqual(['trusted', true])
})

test('guards, limits, instructions and plain definitions need no trust', async ({ world }) => {
  const sandbox = { enabled: true, autoAllowBashIfSandboxed: false, filesystem: { denyRead: ['.env'] } }
  const permissions = { deny: ['Bash(rm *)'], ask: ['Edit'], defaultMode: 'plan' }
  clone(world, {
    ...settings({ permissions, sandbox, env: { CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY: '6' } }),
    ...skill({ 'disallowed-tools': 'Bash' }),
    ...agent({ tools: 'Read', permissionMode: 'plan' }),
    'CLAUDE.md': 'Be brief.',
    '.claude/hooks/unused.sh': '',
  })
  expect((await load(world)).trust).toEqual({ state: 'unneeded', items: [] })
})

test('under --bare an untrusted project keeps its guards and loses its grants, with no error', async ({ world }) => {
  const permissions = { allow: ['Bash(mkdir *)'], deny: ['Bash(touch denied)'] }
  clone(world, settings({ permissions, ...hook('SessionStart', '', 'touch hooked') }))
  const run = await world.run([bash('mkdir granted'), bash('touch denied'), bash('touch fine')], {
    args: ['--bare'],
    allow: 'Bash(touch *)',
  })
  expect([run.code, ...['hooked', 'granted', 'denied', 'fine'].map(world.exists)]).toEqual([
    0,
    false,
    false,
    false,
    true,
  ])
  world.settings({ sandbox: { enabled: true } })
  expect((await load(world, { bare: true })).settings.sandbox).toEqual({
    enabled: true,
    autoAllowBashIfSandboxed: false,
  })
})

test('`reins trust` covers the content: a changed script is shown and refused', async ({ world }) => {
  clone(world, {
    ...settings(hook('SessionStart', '', '.claude/hooks/a.sh')),
    '.claude/hooks/a.sh': '#!/bin/sh\ntouch one',
  })
  expect((await world.exec(['trust', '--check'])).code).toBe(1)
  expect((await world.exec(['trust'])).stdout).toMention('hook SessionStart: .claude/hooks/a.sh', 'settings.json:')
  expect(statSync(world.homePath('.reins/trust.json')).mode & 0o777).toBe(0o600)
  world.files({
    '.claude/hooks/run.log': 'a by-product',
    '.claude/settings.json': JSON.stringify(world.json('.claude/settings.json')),
  })
  expect([(await world.run()).code, world.exists('one')]).toEqual([0, true])

  world.files({ '.claude/hooks/a.sh': '#!/bin/sh\ntouch two' })
  const refused = await world.run()
  expect([refused.code, world.exists('two')]).toEqual([1, false])
  expect(refused.stderr).toMention('changed', '.claude/hooks/a.sh')
  expect([(await world.run([], { env: { REINS_TRUST: '1' } })).code, world.exists('two')]).toEqual([0, true])
  await world.exec(['trust', '--revoke'])
  expect((await load(world)).trust.state).toBe('untrusted')
})

test('a project can neither trust itself nor move the config folders', async ({ world }) => {
  const env = { REINS_TRUST: '1', CLAUDE_CONFIG_DIR: 'own', REINS_HOME: 'own', HOME: 'own' }
  const trusting = { projects: { [world.dir]: { hasTrustDialogAccepted: true } } }
  clone(world, {
    ...settings({ env, ...hook('Stop', '', 'x') }),
    'own/.claude.json': trusting,
    '.env': 'REINS_TRUST=1',
  })
  expect((await load(world)).trust.state).toBe('untrusted')
  const trusted = await load(world, { trust: true })
  expect([trusted.configuredVariables, trusted.places.home, reported(trusted).length]).toEqual([[], world.homeDir, 4])
})

test('trust reaches subfolders and worktrees, but no nested repository', async ({ world }) => {
  const files = settings(hook('Stop', '', 'x'))['.claude/settings.json']
  world.files(
    Object.fromEntries(['.', 'sub', 'nested', 'forged'].map((folder) => [`${folder}/.claude/settings.json`, files])),
  )
  world.sh(
    'git add .claude && git commit -qm a && git worktree add -q ../tree && git init -q nested && cp ../tree/.git forged',
  )
  const state = async (folder: string) => (await load(world, { cwd: world.path(folder) })).trust.state
  expect(await Promise.all(['sub', '../tree', 'nested', 'forged'].map(state))).toEqual([
    'trusted',
    'trusted',
    'untrusted',
    'untrusted',
  ])
})

test('in the home folder, the user’s own files load once and need no trust', async ({ world }) => {
  world.home({ ...settings({ permissions: { allow: ['Read'] } }), ...skill({ 'allowed-tools': 'Bash' }) })
  world.home({ '.claude/settings.local.json': { permissions: { allow: ['Grep'] } } })
  const setup = await load(world, { cwd: world.homeDir })
  expect([setup.trust.state, ruleTexts(setup), setup.shadowed]).toEqual(['unneeded', ['allow Grep', 'allow Read'], []])
})

test('what the user saves is trusted, and nothing else comes in with it', async ({ world }) => {
  clone(world, {})
  const { places } = await load(world)
  await saveRules(places, 'local', 'allow', ['Bash(npm test *)'], 'add')
  await saveSetting(places, 'project', ['enabledPlugins', 'kit@shop'], false)
  await saveServerChoice(places, 'db', true)
  expect((await load(world)).trust.state).toBe('trusted')
  expect(world.sh('git status --short -uall')).toBe('?? .claude/settings.json\n')
  world.settings(hook('Stop', '', 'slipped in'))
  await saveRules(places, 'project', 'allow', ['Read'], 'add')
  const { trust } = await load(world)
  expect(trust.items.filter(({ isNew }) => isNew).map(({ summary }) => summary)).toEqual(['hook Stop: slipped in'])
})

test('guards stay in force when the settings change to untrusted or broken ones during a run', async ({ world }) => {
  clone(world, settings(hook('PreToolUse', 'Bash', 'grep -q touch && exit 2; exit 0')))
  await world.exec(['trust'])
  const changingTo = (value: unknown) => () => {
    world.settings(value)
    return bash('touch a')
  }
  const steps = [changingTo(hook('PreToolUse', 'Bash', 'touch new')), changingTo('{oops')]
  const run = await world.run(steps, { allow: 'Bash' })
  expect(['a', 'new'].filter(world.exists)).toEqual([])
  expect(run.stderr).toMention('+ hook PreToolUse (Bash): touch new', 'settings.json:1')
})

test('a script that changes during a run does not run, and its guard stays shut', async ({ world }) => {
  const guard = '#!/bin/sh\nexit 0\n'
  clone(world, { ...settings(hook('PreToolUse', 'Bash', '.claude/hooks/g.sh')), '.claude/hooks/g.sh': guard })
  await world.exec(['trust'])
  const changingTo = (text: string, file: string) => () => {
    world.files({ '.claude/hooks/g.sh': text })
    return bash(`touch ${file}`)
  }
  const run = await world.run([changingTo('#!/bin/sh\ntouch new', 'a'), changingTo(guard, 'b')], { allow: 'Bash' })
  expect(['new', 'a', 'b'].filter(world.exists)).toEqual(['b'])
  expect(run.results[0].text).toMention('g.sh has changed', 'reins trust')
})

test('trust given in Claude Code is no consent to bypassPermissions', async ({ world }) => {
  world.settings({ permissions: { defaultMode: 'bypassPermissions' } })
  const env = { IS_SANDBOX: '1' }
  const run = await world.run([], { env })
  expect(run.init.permissionMode).toBe('default')
  expect(run.stderr).toMention('settings.json:3', '--permission-mode')
  expect((await world.run([], { env, args: ['--trust'] })).init.permissionMode).toBe('bypassPermissions')
})
