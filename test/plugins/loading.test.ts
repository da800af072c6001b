import { agent, bash, call, expect, hook, markdown, mcpServer, test } from '../support/index.ts'
import { catalog, plugin, skill, under, zip } from './shop.ts'

const KIT = ['--plugin-dir', 'kit']
const namespaced = (names: string[]) => names.filter((name) => name.includes(':')).sort()

test('every part of a plugin works, under its namespace', async ({ world }) => {
  world.files({
    ...under('two', plugin('two')),
    ...under(
      'kit',
      plugin(
        'kit',
        {},
        {
          'commands/ship.md': 'SHIP $ARGUMENTS',
          'agents/checker.md': markdown({ name: 'checker', description: 'd' }, 'CHECKER_PROMPT'),
          'hooks/hooks.json': hook('PreToolUse', 'Bash', '${CLAUDE_PLUGIN_ROOT}/log.sh'),
          'log.sh': '#!/bin/sh\necho "$CLAUDE_PLUGIN_ROOT" > "$CLAUDE_PLUGIN_DATA/root"\n',
          'bin/greet.sh': '#!/bin/sh\necho GREETING\n',
          '.mcp.json': { db: { ...mcpServer(), env: { WHERE: '${CLAUDE_PLUGIN_ROOT}' } } },
        },
      ),
    ),
  })
  const run = await world.run(
    [bash('greet.sh'), call('mcp__plugin_kit_db__env', { text: 'WHERE' }), agent('kit:checker', 'SUB_TASK')],
    {
      prompt: '/kit:ship now',
      args: [...KIT, '--plugin-dir', 'two'],
      allow: 'Bash,mcp__plugin_kit_db',
      routes: { SUB_TASK: [] },
    },
  )
  expect(run.first).toMention('SHIP now', 'ABOUT_kit', 'ABOUT_two')
  expect(run.results[0].text).toMention('GREETING')
  expect(run.results[1].text).toMention(world.path('kit'))
  expect(run.seen.SUB_TASK[0].text).toMention('CHECKER_PROMPT')
  expect(world.read(world.homePath('.claude/plugins/data/kit-inline/root')).trim()).toBe(world.path('kit'))
})

test('without a manifest the folder gives the name, and a lone SKILL.md is the skill', async ({ world }) => {
  world.files({ 'kit/commands/a.md': 'A', 'solo/SKILL.md': markdown({ name: 'only', description: 'd' }, 'B') })
  const { init } = await world.run([], { args: [...KIT, '--plugin-dir', 'solo'] })
  expect(namespaced(init.slash_commands)).toEqual(['kit:a', 'solo:only'])
})

test('declared skills add to the default, declared commands replace it, and a hooks file loads once', async ({
  world,
}) => {
  const manifest = {
    skills: './more/extra',
    commands: ['./other/b.md'],
    hooks: ['./hooks/hooks.json', hook('Stop', '', 'echo inline >> log').hooks],
  }
  world.files(
    under(
      'kit',
      plugin('kit', manifest, {
        'more/extra/SKILL.md': skill('extra'),
        'commands/a.md': 'A',
        'other/b.md': 'B',
        'hooks/hooks.json': hook('SessionStart', '', 'echo file >> log'),
      }),
    ),
  )
  const { init } = await world.run([], { args: KIT })
  expect(namespaced(init.slash_commands)).toEqual(['kit:b', 'kit:extra', 'kit:review'])
  expect(world.read('log')).toBe('file\ninline\n')
})

test('a manifest may name its commands, from a file or inline', async ({ world }) => {
  const commands = {
    about: { source: './README.md', description: 'Tells: "all"' },
    hi: { content: 'HELLO $ARGUMENTS' },
  }
  world.files(under('kit', plugin('kit', { commands }, { 'README.md': 'Read me' })))
  expect((await world.run([], { args: KIT, prompt: '/kit:hi you' })).first).toMention(
    'HELLO you',
    'kit:about: Tells: "all"',
  )
})

test('no declared path leaves the plugin, by dots, by link or from the root', async ({ world }) => {
  const manifest = { skills: ['../outside', './link', world.path('outside')], hooks: '../outside/hooks.json' }
  world.files({
    ...under('kit', plugin('kit', manifest)),
    'outside/secret/SKILL.md': skill('outside'),
    'outside/hooks.json': hook('SessionStart', '', 'touch ran'),
  })
  world.sh('ln -s ../outside kit/link')
  const run = await world.run([], { args: KIT })
  expect(run.first).toMention('ABOUT_kit')
  expect(run.first).not.toMention('ABOUT_outside')
  expect(run.stderr.match(/plugin\.json:\d+: .*leads outside/g)).toHaveLength(4)
  expect(world.exists('ran')).toBe(false)
})

test('a broken manifest costs only its own plugin, and one saved on Windows works', async ({ world }) => {
  world.files({
    ...under('kit', plugin('kit', { keywords: 'one' })),
    ...under('two', plugin('two', {}, { '.claude-plugin/plugin.json': '\uFEFF{\r\n"name": "two"\r\n}\r\n' })),
  })
  const run = await world.run([], { args: [...KIT, '--plugin-dir', 'two'] })
  expect(namespaced(run.init.slash_commands)).toEqual(['two:review'])
  expect(run.stderr).toMention('kit/.claude-plugin/plugin.json:4', 'keywords')
})

test('unsupported parts are named, and a plugin cannot grant itself permissions', async ({ world }) => {
  world.files(
    under(
      'kit',
      plugin(
        'kit',
        {},
        {
          'monitors/monitors.json': [],
          'workflows/a.js': '',
          'hooks/hooks.json': { modules: ['./mod.ts'] },
          'agents/lead.md': markdown({ name: 'lead', description: 'd' }, 'LEAD_PROMPT'),
          'settings.json': { agent: 'kit:lead', permissions: { allow: ['Bash'] } },
        },
      ),
    ),
  )
  const run = await world.run([bash('touch made')], { args: KIT })
  expect(run.stderr).toMention('plugin monitors', 'plugin workflows', 'plugin mods', 'cannot set "permissions"')
  expect(run.first).toMention('LEAD_PROMPT')
  expect(world.exists('made')).toBe(false)
})

test('--plugin-dir takes a zip or a folder of plugins, and whatever does not load is named', async ({ world }) => {
  world.files({
    'kit.zip': await zip(under('kit-main', plugin('kit'))),
    ...under('all/a', plugin('a', { author: 'Team', dependencies: ['kit'] })),
    ...under('all/needy', plugin('needy', { dependencies: ['absent'] })),
    ...under('all/next', plugin('next', { dependencies: ['needy'] })),
    ...under('all/off', plugin('off')),
  })
  world.settings({ enabledPlugins: { 'off@inline': false } })
  const run = await world.run([], { args: ['kit.zip', 'all', 'nowhere'].flatMap((path) => ['--plugin-dir', path]) })
  expect(namespaced(run.init.skills)).toEqual(['a:review', 'kit:review'])
  expect(run.init.plugin_errors).toMatchObject(
    ['nowhere', 'needy', 'next'].map((name) => ({ plugin: `${name}@inline` })),
  )
  expect(run.stderr).toMention('nowhere is not loaded: it does not exist', 'needs the plugin absent')
})

test('a plugin in a skills folder loads until it is disabled, and --plugin-dir shadows it', async ({ world }) => {
  world.home(under('.claude/skills/kit', plugin('kit')))
  world.files(under('kit', plugin('kit', {}, { 'skills/review/SKILL.md': skill('draft') })))
  expect((await world.run()).first).toMention('ABOUT_kit')
  const shadowed = await world.run([], { args: KIT })
  expect([shadowed.first.includes('ABOUT_draft'), shadowed.first.includes('ABOUT_kit')]).toEqual([true, false])
  expect((await world.run([], { args: ['--setting-sources', 'project'] })).first).not.toMention('ABOUT_kit')
  await world.exec(['plugin', 'disable', 'kit'])
  expect((await world.run()).first).not.toMention('ABOUT_kit')
})

test("a plugin in the project's own files runs nothing before the project is trusted", async ({ world }) => {
  world.home({ '.claude.json': {} })
  world.files(
    under('.claude/skills/kit', plugin('kit', {}, { 'hooks/hooks.json': hook('SessionStart', '', 'touch ran') })),
  )
  expect([(await world.run()).code, world.exists('ran')]).toEqual([1, false])
  expect([(await world.run([], { args: ['--trust'] })).code, world.exists('ran')]).toEqual([0, true])
})

test("a team's marketplace in the repository needs no install, and a missing plugin is named", async ({ world }) => {
  world.files({
    'tools/.claude-plugin/marketplace.json': catalog([{ name: 'kit', source: 'kit' }], {
      metadata: { pluginRoot: './all' },
      renames: { old: 'kit' },
    }),
    ...under('tools/all/kit', plugin('kit')),
  })
  world.settings({
    extraKnownMarketplaces: { shop: { source: { source: 'directory', path: './tools' } } },
    enabledPlugins: { 'old@shop': true, 'gone@elsewhere': true },
  })
  const run = await world.run()
  expect(run.first).toMention('ABOUT_kit')
  expect(run.stderr).toMention('reins plugin install gone@elsewhere')

  world.home({ 'managed/managed-settings.json': { strictKnownMarketplaces: [] } })
  const managed = await world.run([], { env: { REINS_MANAGED_DIR: world.homePath('managed') } })
  expect(managed.first).not.toMention('ABOUT_kit')
  expect(managed.stderr).toMention('strictKnownMarketplaces')
})

test('what Claude Code installed loads in place, and plugins/settings.json can enable it', async ({ world }) => {
  const folder = world.homePath('.claude/plugins')
  const record = (path: string, extra = {}) => [
    { scope: 'user', installPath: `${folder}/cache/${path}`, version: '1.0.0', ...extra },
  ]
  world.home({
    '.claude/settings.json': { enabledPlugins: { 'new@far': true, 'live@near': true, 'off@far': false } },
    ...under('near', {
      '.claude-plugin/marketplace.json': catalog([{ name: 'live', source: './' }]),
      ...plugin('live'),
    }),
    ...under('.claude/plugins', {
      'settings.json': { enabledPlugins: { 'old@far': true, 'off@far': true } },
      'known_marketplaces.json': {
        far: { source: { source: 'github', repo: 'team/far' }, installLocation: `${folder}/marketplaces/far` },
        near: {
          source: { source: 'directory', path: world.homePath('near') },
          installLocation: world.homePath('near'),
        },
      },
      'marketplaces/far/.claude-plugin/marketplace.json': catalog([
        { name: 'old', source: './old', strict: false, skills: ['./x'] },
      ]),
      'installed_plugins.json': {
        version: 2,
        plugins: {
          'old@far': record('far/old/1'),
          'off@far': record('far/off/1'),
          'new@far': record('far/new/1', { entryDeclarations: { strict: false, skills: ['./x'] } }),
          'live@near': record('near/live/1', { entryDeclarations: { strict: true, relativeSource: './' } }),
        },
      },
      'cache/far/old/1/x/SKILL.md': skill('old'),
      'cache/far/new/1/x/SKILL.md': skill('new'),
      'cache/far/off/1/SKILL.md': skill('off'),
      'cache/near/live/1/SKILL.md': skill('stale'),
    }),
  })
  const { first } = await world.run()
  expect(first).toMention('ABOUT_old', 'ABOUT_new', 'ABOUT_live')
  expect(first).not.toMention('ABOUT_off', 'ABOUT_stale')
})

test('a skill is named by its folder, and also answers to the name in its frontmatter', async ({ world }) => {
  world.files({ 'kit/skills/folder/SKILL.md': markdown({ name: 'front', description: 'd' }, 'THE_BODY') })
  for (const prompt of ['/kit:folder', '/kit:front', '/front']) {
    const { first, init } = await world.run([], { args: KIT, prompt })
    expect([first.includes('THE_BODY'), namespaced(init.slash_commands)]).toEqual([true, ['kit:folder']])
  }
})
