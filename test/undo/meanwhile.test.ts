// The user works in the folder during a turn, and undo has to tell the two apart.
import { agent, bash, edit, expect, hook, read, type Step, say, sleep, test, together } from '../support/index.ts'
import { Terminal } from '../support/terminal.ts'
import { ANYTHING, slowly, turn, undo } from './support.ts'

/** The user saves these files while the model works out that step. */
const saving = (world, files: Record<string, string>, step: Step) => async () => {
  await sleep(50)
  world.files(files)
  await sleep(50)
  return step
}

test('a save while the model thinks is not taken for the work of the turn', async ({ world }) => {
  world.files({ mine: 'old', theirs: 'old' })
  const meanwhile = saving(world, { mine: 'typed', notes: 'typed' }, bash('echo later > made'))
  await world.run([bash('echo new > theirs'), meanwhile], ANYTHING)
  expect((await undo(world)).stdout).toMention('conflict  mine', 'conflict  notes')
  expect([world.sh('cat mine notes theirs'), world.exists('made')]).toEqual(['typedtypedold', false])
})

test.for([
  ['a command', bash('echo new > theirs')],
  ['an edit of the same file', edit('mine', 'old', 'agent')],
] as const)('a save after %s is still kept once a later turn has changed the file', async ([, first], { world }) => {
  world.files({ mine: 'old' })
  await world.run([first, saving(world, { mine: 'typed' }, say('done'))], ANYTHING)
  await turn(world, 'echo later > mine')
  await undo(world, '2')
  expect(world.read('mine')).toBe('typed')
})

test('a save is still kept after the same text is saved again', async ({ world }) => {
  world.files({ mine: 'old' })
  await world.run([bash('touch one'), saving(world, { mine: 'typed' }, bash('touch two'))], ANYTHING)
  world.files({ mine: 'typed' })
  await undo(world)
  expect(world.sh('ls; cat mine')).toBe('mine\ntyped')
})

test.for([
  ['a command', bash('touch made')],
  ['an edit', edit('a', 'old', 'first, old')],
] as const)(
  'after %s, an edit of a file that the user has just saved goes back to that save',
  async ([, first], { world }) => {
    world.files({ a: 'old' })
    await world.run([first, saving(world, { a: 'typed, old' }, edit('a', 'old', 'new'))], ANYTHING)
    expect(world.read('a')).toBe('typed, new')
    expect((await undo(world)).stdout).toMention('only as far as')
    expect(world.sh('ls; cat a')).toBe('a\ntyped, old')
  },
)

test.for([false, true])(
  'a save while a subagent thinks is kept (in the background: %s)',
  async (background, { world }) => {
    world.files({ mine: 'old' })
    const helper = [saving(world, { mine: 'typed' }, bash('touch helped')), say('ok')]
    const delegate = agent('general-purpose', 'HELPER', { run_in_background: background })
    await world.run([bash('touch made'), delegate], { ...ANYTHING, routes: { HELPER: helper }, fallback: say('done') })
    expect(world.exists('helped')).toBe(true)
    await undo(world)
    expect(world.sh('ls; cat mine')).toBe('mine\ntyped')
  },
)

test('a save while the conversation is compacted is kept', async ({ world }) => {
  world.files({ mine: 'old' })
  const filling = { ...bash('touch made'), usage: { input_tokens: 990_000 } }
  const run = await world.run(
    [filling, saving(world, { mine: 'typed' }, say('A summary.')), bash('touch later')],
    ANYTHING,
  )
  expect(run.stdout).toMention('compact_boundary')
  await undo(world)
  expect(world.sh('ls; cat mine')).toBe('mine\ntyped')
})

test("what one subagent writes while another thinks is the agent's work", async ({ world }) => {
  const onceWritten = () => expect.poll(() => world.exists('made'), { timeout: 30_000 }).toBe(true)
  const routes = {
    WRITER: [bash('sleep 0.2; touch made; sleep 0.2')],
    THINKER: [() => sleep(100).then(() => read('none')), () => onceWritten().then(() => say('ok'))],
  }
  const both = together(agent('general-purpose', 'WRITER'), agent('general-purpose', 'THINKER'))
  await world.run([both], { ...ANYTHING, routes })
  expect([(await undo(world)).code, world.exists('made')]).toEqual([0, false])
})

test('a save is kept while a server from an earlier turn runs', async ({ world }) => {
  world.files({ mine: 'old' })
  const script = [
    [bash('touch started; sleep 100', { run_in_background: true }), say('serving')],
    [bash('touch made'), saving(world, { mine: 'typed' }, bash('touch later')), say('changed')],
  ]
  const model = await world.serve(script)
  const terminal = new Terminal(world, ['--allowedTools', 'Bash'], { env: model.env })
  await terminal.waitFor('>')
  await terminal.submit('serve')
  await terminal.waitFor('serving')
  await terminal.submit('change')
  await terminal.waitFor('changed')
  await expect.poll(async () => (await undo(world)).stdout, { timeout: 30_000 }).toMention('Undone')
  expect(world.sh('ls; cat mine')).toBe('mine\nstarted\ntyped')
})

test("what a hook writes before a command is never taken for the user's", async ({ world }) => {
  world.settings(hook('PreToolUse', 'Bash', 'echo call >> log; sleep 0.1'))
  await world.run([slowly(bash('touch made'))], ANYTHING)
  expect([(await undo(world)).code, world.exists('made')]).toEqual([0, false])
})

test.for([{ command: '(sleep 0.2; echo new > a) &' }, { command: 'sleep 0.2; echo new > a', run_in_background: true }])(
  "what $command writes while the model thinks is the agent's work",
  async ({ command, ...extra }, { world }) => {
    world.files({ a: 'old' })
    const onceWritten = async () => {
      while (world.read('a') !== 'new\n') await sleep(20)
      return say('done')
    }
    await world.run([bash(command, extra), onceWritten], { ...ANYTHING, fallback: say('done') })
    await undo(world)
    expect(world.read('a')).toBe('old')
  },
)
