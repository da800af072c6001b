import { bash, call, edit, expect, read, say, test, type World } from '../support/index.ts'
import { Terminal } from '../support/terminal.ts'
import { CONVENTIONS, hooksIn, SCRIPTS, SKILLS, under } from './team-setup.ts'

const BUGGY = 'export const price = 19.99\n'

const environment = (world: World) => ({
  DATABASE_URL: 'db://staging',
  PATH: `${world.homePath('bin')}:${process.env.PATH}`,
})

/** A project with a bug, on a machine that has trusted nothing. */
function start(world: World) {
  world.home({ '.claude.json': {}, 'bin/gh': '#!/bin/sh\necho "Issue $3: the price is a fraction"\n' })
  world.files({ 'CLAUDE.md': CONVENTIONS, 'price.js': BUGGY, 'check.sh': 'grep -c 1999 price.js\n' })
  world.sh('chmod +x ~/bin/gh && git add -A && git commit -qm start')
}

async function fixTheIssue(world: World, skill: string, query: string, args: string[]) {
  const script = [
    call(query, { sql: 'SELECT price FROM items' }),
    call(query, { sql: 'DELETE FROM items' }),
    read('price.js'),
    edit('price.js', '19.99', '   1999'),
    bash('rm -rf price.js'),
    bash('sh check.sh'),
    say('Fixed.'),
  ]
  const options = { prompt: `/${skill} 42`, allow: `Edit,Bash(rm *),${query}`, env: environment(world) }
  const run = await world.run(script, { ...options, args: [...args, '--permission-mode', 'dontAsk'] })
  expect([run.code, run.result.result]).toEqual([0, 'Fixed.'])
  expect(run.first).toMention('Prices are whole cents', 'Issue 42: the price is a fraction', 'Fix issue 42')
  expect(run.results.map(({ error }) => error)).toEqual([false, true, false, false, true, false])
  expect(run.last).toMention('price 19.99 in db://staging', 'account is read-only', 'Ask a person to run that')
  expect(world.read('price.js')).toBe('export const price = 1999\n')
}

test('a set-up made from nothing is checked, trusted, used and undone', async ({ world }) => {
  start(world)
  const reins = (...args: string[]) => world.exec(args, { env: environment(world) })
  world.files(under('.claude', { ...SKILLS, ...SCRIPTS, 'settings.json': hooksIn('"$CLAUDE_PROJECT_DIR"/.claude') }))
  await reins('mcp', 'add', '--scope', 'project', 'db', '--', 'node', '.claude/servers/database.mjs', '${DATABASE_URL}')
  expect((await reins('doctor')).stdout).toMention('No faults found')

  const untrusted = await world.run([], { format: 'text' })
  expect([untrusted.code, untrusted.requests]).toEqual([1, []])
  expect(untrusted.stderr).toMention('reins trust', '--trust')
  await reins('trust')
  await fixTheIssue(world, 'fix-issue', 'mcp__db__query', [])

  world.sh('git add price.js')
  const review = await world.run([], { prompt: '/review', env: environment(world) })
  expect(review.first).toMention('Judge this change', '+export const price = 1999')
  await reins('undo', '--yes')
  expect(world.read('price.js')).toBe(BUGGY)
})

function packAsPlugin(world: World) {
  const database = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/servers/database.mjs', '${DATABASE_URL}'] }
  const plugin = {
    ...SKILLS,
    ...SCRIPTS,
    '.claude-plugin/plugin.json': { name: 'team', description: 'Our workflow', version: '1.0.0' },
    'hooks/hooks.json': hooksIn('${CLAUDE_PLUGIN_ROOT}'),
    '.mcp.json': { mcpServers: { db: database } },
  }
  world.home({
    ...under('our market/team', plugin),
    'our market/.claude-plugin/marketplace.json': {
      name: 'ours',
      owner: { name: 'The team' },
      plugins: [{ name: 'team', source: './team' }],
    },
  })
}

test('packed as a plugin, it installs from a marketplace and works the same', async ({ world }) => {
  start(world)
  packAsPlugin(world)
  for (const args of [
    ['validate', world.homePath('our market/team')],
    ['marketplace', 'add', world.homePath('our market')],
    ['install', 'team@ours', '--yes'],
  ])
    expect((await world.exec(['plugin', ...args])).code).toBe(0)
  await fixTheIssue(world, 'team:fix-issue', 'mcp__plugin_team_db__query', [])
})

test('in CI, the plugin needs no installation and no trust', async ({ world }) => {
  start(world)
  packAsPlugin(world)
  const args = ['--plugin-dir', world.homePath('our market/team')]
  await fixTheIssue(world, 'team:fix-issue', 'mcp__plugin_team_db__query', args)
})

test('in the terminal, a skill added to the plugin works after /reload-plugins', async ({ world }) => {
  start(world)
  packAsPlugin(world)
  const model = await world.serve([say('Greeted.')])
  const args = ['--plugin-dir', world.homePath('our market/team')]
  const env = { ...environment(world), ...model.env }
  const terminal = new Terminal(world, args, { env })
  await terminal.waitFor('>')
  world.home({ 'our market/team/skills/greet/SKILL.md': 'NEW_SKILL' })
  await terminal.submit('/reload-plugins')
  await terminal.waitFor('1 plugin, 3 skills')
  await terminal.submit('/team:greet now')
  await terminal.waitFor('Greeted.')
  expect(model.first).toMention('NEW_SKILL')
})
