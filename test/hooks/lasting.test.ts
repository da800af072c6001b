// Events that need a conversation which stays open, a server or a policy.
import {
  agent,
  call,
  expect,
  fromEvent,
  hook,
  hooks,
  markdown,
  printJson,
  say,
  test,
  type World,
} from '../support/index.ts'
import { settled, start } from '../terminal/start.ts'

const WAIT = { timeout: 20_000 }
const form = { command: process.execPath, args: [new URL('../terminal/asking-server.mjs', import.meta.url).pathname] }
const WITH_FORM = ['--allowedTools', 'mcp__form', '--mcp-config', JSON.stringify({ mcpServers: { form } })]

const record = (event: string, matcher = '') => hook(event, matcher, `cat > "$CLAUDE_PROJECT_DIR/${event}.json"`)
const recorded = (world: World, event: string) => expect.poll(() => world.json(`${event}.json`), WAIT)

test('an asyncRewake hook wakes the idle model', async ({ world }) => {
  const check = 'test -e go && exit 0; until test -e go; do sleep 0.05; done; echo BUILD_BROKE >&2; exit 2'
  world.settings(hook('Stop', '', check, { asyncRewake: true }))
  const { terminal, model } = await start(world, [say('All done.'), say('Mending it.')], {
    args: ['go'],
    until: 'All done.',
  })
  await settled(terminal, 'All done.')
  world.files({ go: '' })
  await settled(terminal, 'Mending it.')
  expect(model.requests[1].text).toMention('BUILD_BROKE')
})

test('a hook can refuse a model, and hears of a switch and of an added folder', async ({ world }) => {
  const refuse = hook(
    'PreModelSwitch',
    '',
    `${fromEvent('event.to_model')} | grep -q opus && { echo TOO_DEAR >&2; exit 2; }; exit 0`,
  )
  world.settings(hooks(refuse, record('PostModelSwitch'), record('DirectoryAdded', 'slash_command')))
  const { terminal } = await start(world)
  await terminal.submit('/model opus')
  await terminal.waitFor('TOO_DEAR')
  expect(world.exists('PostModelSwitch.json')).toBe(false)
  await terminal.submit('/model haiku')
  await recorded(world, 'PostModelSwitch').toMatchObject({ to_model: expect.stringContaining('haiku') })
  await terminal.submit(`/add-dir ${world.homePath('.')}`)
  await recorded(world, 'DirectoryAdded').toMatchObject({ directory: world.homePath('.') })
})

test('a dialog that waits for the user raises a Notification', async ({ world }) => {
  world.settings(record('Notification', 'elicitation_dialog'))
  await start(world, [call('mcp__form__ask')], { args: ['go', ...WITH_FORM], until: 'How many are coming?' })
  await recorded(world, 'Notification').toMatchObject({ notification_type: 'elicitation_dialog' })
})

test("hooks fill in a server's form, and can hold the answer back", async ({ world }) => {
  const answer = { action: 'accept', content: { guests: 3 } }
  const fillIn = hook(
    'Elicitation',
    'form',
    printJson({ hookSpecificOutput: { hookEventName: 'Elicitation', ...answer } }),
  )
  const answered = async () =>
    JSON.parse((await world.run([call('mcp__form__ask')], { args: WITH_FORM })).results[0].text)
  world.settings(fillIn)
  expect(await answered()).toEqual(answer)
  world.settings(hooks(fillIn, hook('ElicitationResult', 'form', 'exit 2')))
  expect(await answered()).toEqual({ action: 'decline' })
})

test('WorktreeRemove hears of an untouched folder that WorktreeCreate made', async ({ world }) => {
  world.files({ '.claude/agents/a.md': markdown({ name: 'a', description: 'd', isolation: 'worktree' }, 'p') })
  world.settings(hooks(hook('WorktreeCreate', '', 'mkdir ~/copy && echo ~/copy'), record('WorktreeRemove')))
  await world.run([agent('a', 'SUB_TASK')], { routes: { SUB_TASK: [] } })
  expect(world.json('WorktreeRemove.json').worktree_path).toBe(world.homePath('copy'))
})

test('under allowManagedHooksOnly no other hook runs, and no project turns the managed ones off', async ({ world }) => {
  const log = (name: string) => hook('Stop', '', `echo ${name} >> log`)
  world.home({
    'managed/managed-settings.json': { allowManagedHooksOnly: true, ...log('managed') },
    '.claude/settings.json': log('user'),
  })
  world.files({ '.claude/skills/s/SKILL.md': markdown({ hooks: JSON.stringify(log('skill').hooks) }, 'Body') })
  const options = { prompt: '/s', env: { REINS_MANAGED_DIR: world.homePath('managed') } }
  for (const disableAllHooks of [false, true]) {
    world.settings({ disableAllHooks, ...log('project') })
    await world.run([], options)
  }
  expect(world.read('log')).toBe('managed\nmanaged\n')
})
