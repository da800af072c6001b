import { describe } from 'vitest'
import { agent, bash, call, expect, hook, markdown, mcpServer, test } from '../support/index.ts'

const plugin = (root, name, extra = {}) =>
  Object.fromEntries(
    Object.entries({
      '.claude-plugin/plugin.json': { name, description: 'A kit', version: '1.0.0', author: { name: 'Team' } },
      'skills/review/SKILL.md': markdown({ description: `ABOUT_${name}` }, `BODY_${name}`),
      ...extra,
    }).map(([file, content]) => [`${root}/${file}`, content]),
  )
const market = (world) =>
  world.files({
    ...plugin('market/plugins/kit', 'kit'),
    'market/.claude-plugin/marketplace.json': {
      name: 'shop',
      owner: { name: 'Team' },
      plugins: [{ name: 'kit', source: './plugins/kit' }],
    },
  })
const LOAD = ['--plugin-dir', 'kit']

test('skills and commands are namespaced, from several plugins', async ({ world }) => {
  world.files({ ...plugin('kit', 'kit', { 'commands/ship.md': 'SHIP $ARGUMENTS' }), ...plugin('two', 'two') })
  const args = [...LOAD, '--plugin-dir', 'two']
  const run = await world.run([], { prompt: '/two:review', args })
  expect(run.first).toMention('BODY_two')
  const again = await world.run([], { prompt: '/kit:ship now', args })
  expect(again.first).toMention('SHIP now')
})

test('plugin hooks run beside the project’s, from CLAUDE_PLUGIN_ROOT', async ({ world }) => {
  world.files(
    plugin('kit', 'kit', {
      'hooks/hooks.json': hook('PreToolUse', 'Bash', '${CLAUDE_PLUGIN_ROOT}/hooks/log.sh'),
      'hooks/log.sh': '#!/bin/sh\necho "$CLAUDE_PLUGIN_ROOT" > root\n',
    }),
  )
  world.settings(hook('PreToolUse', 'Bash', 'touch project'))
  await world.run([bash('echo')], { args: LOAD })
  expect(world.read('root').trim()).toBe(world.path('kit'))
  expect(world.exists('project')).toBe(true)
})

test('plugin agents are namespaced', async ({ world }) => {
  world.files(
    plugin('kit', 'kit', { 'agents/checker.md': markdown({ name: 'checker', description: 'd' }, 'CHECKER_PROMPT') }),
  )
  const run = await world.run([agent('kit:checker', 'SUB_TASK')], { args: LOAD, routes: { SUB_TASK: [] } })
  expect(run.seen.SUB_TASK[0].text).toMention('CHECKER_PROMPT')
})

test('plugin MCP servers start, with or without the mcpServers wrapper', async ({ world }) => {
  const servers = { db: { ...mcpServer(), env: { WHERE: '${CLAUDE_PLUGIN_ROOT}' } } }
  for (const config of [servers, { mcpServers: servers }]) {
    world.files(plugin('kit', 'kit', { '.mcp.json': config }))
    expect(
      (
        await world.run([call('mcp__plugin_kit_db__env', { text: 'WHERE' })], {
          allow: 'mcp__plugin_kit_db',
          args: LOAD,
        })
      ).results[0].text,
    ).toMention(`env:${world.path('kit')}`)
  }
})

test('validate passes a good plugin and names the fault in a bad one', async ({ world }) => {
  world.files({ ...plugin('kit', 'kit'), 'bad/.claude-plugin/plugin.json': { version: '1.0.0' } })
  const [good, bad] = [
    await world.exec(['plugin', 'validate', './kit']),
    await world.exec(['plugin', 'validate', './bad']),
  ]
  expect(good.code).toBe(0)
  expect(bad.code).toBe(1)
  expect(bad.stdout + bad.stderr).toMention('name')
})

test('install, disable, enable and uninstall from a marketplace', async ({ world }) => {
  market(world)
  const step = async (...args) => expect((await world.exec(['plugin', ...args])).code).toBe(0)
  const loaded = async () => (await world.run()).first.includes('ABOUT_kit')
  await step('marketplace', 'add', './market')
  await step('install', 'kit@shop')
  expect(world.homeJson('.claude/settings.json').enabledPlugins).toEqual({ 'kit@shop': true })
  expect(await loaded()).toBe(true)
  const run = await world.exec(['plugin', 'list'])
  expect(run.stdout).toMention('kit@shop')
  await step('disable', 'kit@shop')
  expect(await loaded()).toBe(false)
  await step('enable', 'kit@shop')
  expect(await loaded()).toBe(true)
  await step('uninstall', 'kit@shop')
  const again = await world.run()
  expect(again.first).not.toMention('ABOUT_kit')
})

test('a project-scope install is shared through the project’s settings, keeping what was there', async ({ world }) => {
  market(world)
  world.settings({ env: { KEEP: '1' } })
  await world.exec(['plugin', 'marketplace', 'add', './market'])
  await world.exec(['plugin', 'install', 'kit@shop', '--scope', 'project'])
  expect(world.json('.claude/settings.json')).toEqual({ env: { KEEP: '1' }, enabledPlugins: { 'kit@shop': true } })
})

describe('beyond Claude Code', () => {
  test('enabledPlugins in plugins/settings.json is honoured', async ({ world }) => {
    market(world)
    await world.exec(['plugin', 'marketplace', 'add', './market'])
    await world.exec(['plugin', 'install', 'kit@shop'])
    world.home({
      '.claude/settings.json': {},
      '.claude/plugins/settings.json': { enabledPlugins: { 'kit@shop': true } },
    })
    const run = await world.run()
    expect(run.first).toMention('ABOUT_kit')
  })
})
