import fs from 'node:fs'
import { agent, bash, call, expect, hook, hooks, markdown, read, say, test, write } from '../support/index.ts'

const worker = (fields: object = {}) => ({
  '.claude/agents/worker.md': markdown({ name: 'worker', description: 'Works', ...fields }, 'PROMPT'),
})
const resume = ({ text }) => call('SendMessage', { to: /Subagent id: (\w+)/.exec(text)?.[1], message: 'more' })
const after = (change: () => unknown) => (request) => {
  change()
  return resume(request)
}

test('rules, hooks and undo hold for a resumed subagent', async ({ world }) => {
  world.files(worker({ disallowedTools: 'Bash(touch own)' }))
  const guard = hook('PreToolUse', 'Bash', '! grep -q hooked || exit 2')
  world.settings({ permissions: { deny: ['Bash(touch denied)'] }, ...hooks(guard) })
  const names = ['own', 'denied', 'hooked', 'fine']
  const routes = { SUB_TASK: [say('ok'), ...names.map((name) => bash(`touch ${name}`))] }
  await world.run([agent('worker', 'SUB_TASK'), resume], { allow: 'Bash', routes })
  expect(names.filter(world.exists)).toEqual(['fine'])
  await world.exec(['undo', '--yes'])
  expect(world.exists('fine')).toBe(false)
})

test.for([{ deny: ['Agent(worker)'] }, { deny: ['Agent'] }, { ask: ['Agent(worker)'] }])(
  'a rule against starting a subagent holds for resuming it: %j',
  async (permissions, { world }) => {
    world.files(worker())
    const script = [agent('worker', 'SUB_TASK'), after(() => world.settings({ permissions }))]
    const run = await world.run(script, { routes: { SUB_TASK: [say('ok')] } })
    expect([run.results[1].error, run.seen.SUB_TASK.length]).toEqual([true, 1])
  },
)

test('a resumed subagent has the tools that its definition gives it now', async ({ world }) => {
  world.files(worker())
  // Within a turn, only a change of settings makes the set-up load again.
  const narrow = after(() => world.files({ ...worker({ tools: 'Read' }), '.claude/settings.json': {} }))
  const routes = { SUB_TASK: [say('ok'), write('a')] }
  const run = await world.run([agent('worker', 'SUB_TASK'), narrow], { allow: 'Write', routes })
  expect([run.seen.SUB_TASK.length, world.exists('a')]).toEqual([3, false])
})

test('a resumed subagent does not write over what has changed since it read it', async ({ world }) => {
  world.files({ ...worker(), 'a.txt': 'one', 'b.txt': 'one' })
  const change = after(() => {
    world.files({ 'a.txt': 'newer' })
    fs.utimesSync(world.path('a.txt'), new Date(), new Date(Date.now() + 1000))
  })
  const routes = { SUB_TASK: [read('a.txt'), read('b.txt'), say('ok'), write('a.txt', 'two'), write('b.txt', 'two')] }
  await world.run([agent('worker', 'SUB_TASK'), change], { allow: 'Write', routes })
  expect(['a.txt', 'b.txt'].map(world.read)).toEqual(['newer', 'two'])
})

test('a resumed subagent whose worktree was removed gets a new one', async ({ world }) => {
  world.files(worker({ isolation: 'worktree' }))
  world.sh('git add -A && git commit -qm start')
  const tidy = after(() => world.sh('git worktree remove --force .claude/worktrees/agent-*'))
  const routes = { SUB_TASK: [write('a'), say('ok'), write('b'), bash('git add -A && git commit -qm work')] }
  await world.run([agent('worker', 'SUB_TASK'), tidy], { allow: 'Write,Bash', routes })
  expect(world.sh('git log --format=%s main').trim()).toBe('start')
  expect(world.sh('git log --format=%s --branches=worktree-*')).toMention('work')
})
