import { lstatSync, statSync } from 'node:fs'
import { bash, expect, hook, markdown, test } from '../support/index.ts'
import { fails, installedFile, ok, openShop, plugin, publish, records, skill, stateListing, under } from './shop.ts'

const KIT = under('kit', plugin('kit'))

test('install, disable, enable and uninstall', async ({ world }) => {
  const isLoaded = async () => (await world.run()).first.includes('ABOUT_kit')
  await openShop(world, ['kit'], KIT)
  await ok(world, 'install', 'kit')
  expect(world.homeJson('.claude/settings.json').enabledPlugins).toEqual({ 'kit@shop': true })
  expect(JSON.parse(await ok(world, 'list', '--json'))).toMatchObject([
    {
      id: 'kit@shop',
      version: '1.0.0',
      scope: 'user',
      enabled: true,
      installPath: world.homePath('.claude/plugins/cache/shop/kit/1.0.0'),
    },
  ])
  await ok(world, 'disable', 'kit@shop')
  expect(await isLoaded()).toBe(false)
  await ok(world, 'enable', 'kit')
  expect(await isLoaded()).toBe(true)
  await ok(world, 'uninstall', 'kit')
  expect([await isLoaded(), records(world, 'kit@shop')]).toEqual([false, undefined])
})

test('each scope writes its own settings file, and keeps every other byte', async ({ world }) => {
  await openShop(world, ['kit'], KIT)
  world.files({ '.claude/settings.json': '{\n  // ours\n  "model": "sonnet"\n}\n' })
  await ok(world, 'install', 'kit', '--scope', 'project')
  await ok(world, 'install', 'kit', '-s', 'local')
  expect(world.read('.claude/settings.json')).toMention('// ours\n  "model": "sonnet"', '"kit@shop": true')
  expect(records(world, 'kit@shop')).toMatchObject([{ scope: 'project', projectPath: world.dir }, { scope: 'local' }])
  expect(await ok(world, 'disable', 'kit', '-s', 'project')).toMention('local settings override')
  await ok(world, 'uninstall', 'kit')
  expect(world.json('.claude/settings.local.json')).toEqual({ enabledPlugins: {} })
  expect(await ok(world, 'list')).toMatch(/kit@shop +disabled +1\.0\.0 \(project\)/)
})

test('the preview shows what will run and what it costs, and details installs nothing', async ({ world }) => {
  const files = {
    'hooks/hooks.json': hook('PreToolUse', 'Bash', '${CLAUDE_PLUGIN_ROOT}/guard.sh'),
    '.mcp.json': { db: { command: 'db-server', args: ['--port', '1'] } },
    'commands/ship.md': markdown(
      { description: 'Ship\u001b[2J', 'allowed-tools': 'Bash(git push *)' },
      '!`git status`',
    ),
    'bin/tool.sh': '',
  }
  const lspServers = { go: { command: 'gopls', extensionToLanguage: { '.go': 'go' } } }
  await openShop(
    world,
    [{ name: 'kit', source: './plugins/kit', lspServers }],
    under('kit', plugin('kit', { description: '\u001b[2Jkit' }, files)),
  )
  const before = stateListing(world)
  const details = await ok(world, 'details', 'kit')
  expect(details).toMention(
    'PreToolUse (Bash)',
    '${CLAUDE_PLUGIN_ROOT}/guard.sh',
    'db-server --port 1',
    'gopls',
    'git status',
    'Bash(git push *)',
    'tool.sh',
  )
  expect(details).toMatch(/about [1-9]\d* tokens in every request/)
  expect(details).not.toMention('\u001b')
  expect(stateListing(world)).toEqual(before)
  expect(await ok(world, 'install', 'kit')).toMention('guard.sh', 'kit@shop 1.0.0 is installed')
})

test('update picks up new files under the same version number', async ({ world }) => {
  await openShop(world, ['kit'], KIT)
  await ok(world, 'install', 'kit')
  expect(await ok(world, 'update', 'kit')).toMention('up to date')
  world.home({ 'market/plugins/kit/skills/review/SKILL.md': skill('newer') })
  expect((await world.run()).first, 'an edit to a folder marketplace applies at once').toMention('ABOUT_newer')
  expect(await ok(world, 'update')).toMention('kit@shop 1.0.0 is updated')
  world.sh('rm -r ~/market')
  expect((await world.run()).first).toMention('ABOUT_newer')
})

test('a process keeps its hooks while the plugin is updated', async ({ world }) => {
  const version = (name: string) => ({
    'hooks/hooks.json': hook('PreToolUse', 'Bash', `\${CLAUDE_PLUGIN_ROOT}/${name}.sh`),
    [`${name}.sh`]: `#!/bin/sh\necho ${name} >> log\n`,
  })
  await openShop(world, ['kit'], under('kit', plugin('kit', {}, version('old'))))
  await ok(world, 'install', 'kit')
  const oldScript = installedFile(world, 'kit@shop', 'old.sh')
  const updateThenCall = async () => {
    world.sh('rm ~/market/plugins/kit/old.sh')
    world.home(under('market/plugins/kit', version('new')))
    await ok(world, 'update', 'kit')
    return bash('echo two')
  }
  const run = await world.run([bash('echo one'), updateThenCall], { allow: 'Bash' })
  expect(run.results.map(({ text }) => text.trim())).toEqual(['one', 'two'])
  expect(world.read('log')).toMatch(/^old\n(old|new)\n$/)
  expect(world.exists(oldScript)).toBe(true)

  world.sh('touch -t 200001010000 ~/.claude/plugins/cache/shop/kit/1.0.0/.orphaned_at')
  await ok(world, 'install', 'kit')
  expect([world.exists(oldScript), world.exists(installedFile(world, 'kit@shop', 'new.sh'))]).toEqual([false, true])
})

test('a failed install leaves nothing behind', async ({ world }) => {
  await openShop(
    world,
    [
      'broken',
      'needy',
      'kit',
      { name: 'escape', source: '../' },
      { name: 'clash', source: './plugins/clash', strict: false, skills: './skills' },
      { name: 'lost', source: { source: 'url', url: `file://${world.root}/none.git` } },
    ],
    {
      ...KIT,
      'broken/.claude-plugin/plugin.json': '{\n"name": }',
      ...under('needy', plugin('needy', { dependencies: ['kit', 'absent'] })),
      ...under('clash', plugin('clash', { skills: './skills' })),
    },
  )
  const before = stateListing(world)
  expect(await fails(world, 'install', 'broken')).toMention('broken@shop/.claude-plugin/plugin.json:2')
  expect(await fails(world, 'install', 'needy')).toMention('no plugin "absent"')
  expect(await fails(world, 'install', 'escape')).toMention('leads outside')
  expect(await fails(world, 'install', 'clash')).toMention('"strict": false')
  expect(await fails(world, 'install', 'lost')).toMention('git clone failed')
  expect(await fails(world, 'install', 'kitt@shop')).toMention('Did you mean "kit"')
  expect(stateListing(world)).toEqual(before)

  world.files({ '.claude': 'a file where the folder should be' })
  await fails(world, 'install', 'kit', '--scope', 'project')
  expect([records(world, 'kit@shop'), world.exists(world.homePath('.claude/plugins/cache'))]).toEqual([
    undefined,
    false,
  ])
})

test('installs at the same moment all count', async ({ world }) => {
  const names = ['a', 'b', 'c']
  await openShop(world, names, Object.assign({}, ...names.map((name) => under(name, plugin(name)))))
  await Promise.all([...names, 'a'].map((name) => ok(world, 'install', name)))
  expect(JSON.parse(await ok(world, 'list', '--json'))).toMatchObject(
    names.map((name) => ({ id: `${name}@shop`, enabled: true })),
  )
})

test('links are kept, replaced or dropped by where they lead, and a version cannot name a path', async ({ world }) => {
  world.home({ secret: 'SECRET' })
  await openShop(world, ['kit'], { ...under('kit', plugin('kit', { version: '../../up' })), 'shared/note': 'SHARED' })
  world.sh(
    'cd ~/market/plugins/kit && ln -s skills inner && ln -s ../shared shared && ln -s ~/secret secret && ln -s .. loop',
  )
  expect(await ok(world, 'install', 'kit')).toMention('Left out secret', 'Left out loop')
  const file = (name: string) => installedFile(world, 'kit@shop', name)
  expect(file('')).toMatch(/cache\/shop\/kit\/[^/]+\/$/)
  expect([
    lstatSync(file('inner')).isSymbolicLink(),
    world.read(file('shared/note')),
    world.exists(file('secret')),
  ]).toEqual([true, 'SHARED', false])
})

test('options are checked, secrets are kept private, and both go with the plugin', async ({ world }) => {
  const userConfig = {
    token: { type: 'string', sensitive: true, required: true },
    limit: { type: 'number', max: 9 },
    mode: { type: 'string', default: 'calm' },
  }
  const report =
    'echo "$CLAUDE_PLUGIN_OPTION_TOKEN $CLAUDE_PLUGIN_OPTION_LIMIT $CLAUDE_PLUGIN_OPTION_MODE" | tee "$CLAUDE_PLUGIN_DATA/seen" > seen'
  await openShop(
    world,
    ['kit'],
    under('kit', plugin('kit', { userConfig }, { 'hooks/hooks.json': hook('SessionStart', '', report) })),
  )
  expect(await fails(world, 'install', 'kit', '--config', 'limit=10')).toMention('at most 9')
  await ok(world, 'install', 'kit', '--config', 'limit=3')
  expect((await world.run()).stderr).toMention('reins plugin configure kit@shop token=')
  await ok(world, 'configure', 'kit', 'token=s3=cret')
  await world.run()
  expect(world.read('seen')).toBe('s3=cret 3 calm\n')
  expect(world.homeJson('.claude/settings.json').pluginConfigs).toEqual({ 'kit@shop': { options: { limit: 3 } } })
  expect(statSync(world.homePath('.claude/.credentials.json')).mode & 0o777).toBe(0o600)
  await ok(world, 'uninstall', 'kit')
  expect(world.homeJson('.claude/.credentials.json')).toEqual({ pluginSecrets: {} })
  expect(world.exists(world.homePath('.claude/plugins/data/kit-shop'))).toBe(false)
})

test('a dependency comes along at a fitting tag, and stays on while it is needed', async ({ world }) => {
  publish(world, 'base', plugin('base', { version: '1.4.0' }), 'base--v1.4.0')
  const { url } = publish(world, 'base', plugin('base', { version: '2.0.0' }), 'base--v2.0.0')
  await openShop(world, ['kit', 'far', { name: 'base', source: { source: 'url', url } }], {
    ...under('kit', plugin('kit', { dependencies: [{ name: 'base', version: '^1.2' }] })),
    ...under('far', plugin('far', { dependencies: [{ name: 'x', marketplace: 'other' }] })),
  })
  await ok(world, 'install', 'kit')
  expect(records(world, 'base@shop')).toMatchObject([{ version: '1.4.0' }])
  expect(await fails(world, 'update', 'base')).toMention('kit@shop needs base@shop ^1.2')
  expect(await fails(world, 'disable', 'base')).toMention('kit@shop needs base@shop')
  await ok(world, 'disable', '--all')
  expect(await ok(world, 'enable', 'kit')).toMention('Enabled base@shop')
  expect(await fails(world, 'install', 'far')).toMention('another marketplace')

  expect(await ok(world, 'prune')).toMention('No dependency')
  expect(await ok(world, 'uninstall', 'kit', '--prune')).toMention('Removed base@shop')
  await ok(world, 'install', 'kit')
  await ok(world, 'uninstall', 'kit')
  expect(await ok(world, 'prune', '--dry-run')).toMention('Would remove base@shop')
  await ok(world, 'install', 'base')
  expect(await ok(world, 'prune'), 'installed by name, it stays').toMention('No dependency')
})

test('validate names the file, line and cause of each fault', async ({ world }) => {
  world.files({
    ...under('kit', plugin('kit', { description: 'A kit', author: { name: 'Team' } })),
    ...under(
      'loose',
      plugin(
        'Loose',
        { skills: 'skills', userConfig: { key: {} } },
        { 'hooks/hooks.json': hook('Stop', '', 'true').hooks },
      ),
    ),
    'bad/.claude-plugin/plugin.json': { version: '1.0.0' },
    ...under('odd', plugin('odd', { skils: './x' })),
    ...under('inner', plugin('inner', {}, { 'hooks/hooks.json': '{\n\n"hooks": [' })),
    '.claude-plugin/marketplace.json': {
      name: 'shop',
      plugins: [
        { name: 'kit', source: './kit' },
        { name: 'kit', source: { source: 'npm' } },
      ],
    },
  })
  await ok(world, 'validate', 'kit', '--strict')
  expect(await fails(world, 'validate', 'bad/.claude-plugin/plugin.json')).toMention('plugin.json:1', '"name"')
  expect(await ok(world, 'validate', 'odd')).toMention('plugin.json:4', 'Did you mean "skills"')
  expect(await fails(world, 'validate', 'odd', '--strict')).toMention('no "description"', 'no "author"')
  expect(await fails(world, 'validate', 'loose')).toMention(
    'lower-case',
    'with "./"',
    '"key" a type',
    'inside {"hooks"',
  )
  expect(await fails(world, 'validate', 'inner')).toMention('hooks.json:3')
  expect(await fails(world, 'validate', '.')).toMention('"owner"', 'Duplicate plugin name', '"package"')
})

test('"strict": false with no parts leaves them to the manifest, and an entry adds to the default folder', async ({
  world,
}) => {
  const commands = { 'commands/usual.md': 'a', 'more/extra.md': 'b' }
  const entries = [
    { name: 'loose', source: './plugins/loose', strict: false },
    { name: 'wide', source: './plugins/wide', commands: ['./more/extra.md', './commands/usual.md'] },
  ]
  await openShop(world, entries, {
    ...under('loose', plugin('loose', { skills: ['./skills/'], repository: { type: 'git', url: 'x' } })),
    ...under('wide', plugin('wide', {}, { ...commands, 'commands/other.md': 'c' })),
  })
  await ok(world, 'install', 'loose')
  expect(await ok(world, 'install', 'wide', '--scope', 'project')).toMention('marketplace add', '--scope project')
  const names = (await world.run()).init.slash_commands.filter((name) => name.includes(':'))
  expect(names.sort()).toEqual(['loose:review', 'wide:extra', 'wide:other', 'wide:review', 'wide:usual'])
})
