import { bash, call, edit, expect, hook, read, sleep, test, write } from '../support/index.ts'

const ALL = { allow: 'Bash,Edit,Write,Glob' }
const errors = (run) => run.results.map(({ error }) => error)

test('numbers and booleans may come in quotes', async ({ world }) => {
  world.files({ a: 'x\nx y\nz\n' })
  const file = world.path('a')
  const run = await world.run(
    [read(file, { offset: '2', limit: '1' }), edit(file, 'x', '1', { replace_all: 'true' })],
    ALL,
  )
  expect([run.results[0].text, world.read('a')]).toEqual(['2\tx y', '1\n1 y\nz\n'])
})

test("hooks and hosts get a file's text with its last line end", async ({ world }) => {
  world.files({ a: 'x\n' })
  const { events } = await world.run([read(world.path('a'))])
  expect(events.find((event) => event.tool_use_result).tool_use_result.file.content).toBe('x\n')
})

test.for([
  ['claude-haiku-4-5', true],
  ['claude-opus-4-6', true],
  ['claude-sonnet-4-5', true],
  ['claude-opus-4-7', false],
  ['sonnet', false],
] as const)('%s must read a file before it changes it: %s', async ([model, mustRead], { world }) => {
  world.files({ a: 'old', b: 'old' })
  const run = await world.run([write(world.path('a')), edit(world.path('b'), 'old', 'new')], {
    ...ALL,
    args: ['--model', model],
  })
  expect(errors(run)).toEqual([mustRead, mustRead])
})

test('a file that was only touched since it was read can be written', async ({ world }) => {
  world.files({ a: 'old\n' })
  await world.run([read(world.path('a')), bash('touch -d tomorrow a'), write(world.path('a'), 'new')], ALL)
  expect(world.read('a')).toBe('new')
})

test('a resume knows which files have changed since they were read', async ({ world }) => {
  world.files({ same: 'old', changed: 'old' })
  await world.run([read(world.path('same')), read(world.path('changed'))])
  await sleep(50)
  world.files({ changed: 'typed by a person' })
  await world.run([write(world.path('same')), write(world.path('changed'))], { ...ALL, args: ['--continue'] })
  expect([world.read('same'), world.read('changed')]).toEqual(['x', 'typed by a person'])
})

test('straight quotes find curly ones, which stay curly', async ({ world }) => {
  world.files({ a: 'It’s “old”.\n' })
  await world.run([read(world.path('a')), edit(world.path('a'), `It's "old"`, `It's "new"`)], ALL)
  expect(world.read('a')).toBe('It’s “new”.\n')
})

test('Edit refuses a notebook, and Glob a folder that is not there', async ({ world }) => {
  world.files({ 'n.ipynb': { cells: [], metadata: {} } })
  const run = await world.run(
    [edit(world.path('n.ipynb'), 'metadata', 'x'), call('Glob', { pattern: '*', path: 'gone' })],
    ALL,
  )
  expect(errors(run)).toEqual([true, true])
})

test("the user's aliases and functions exist", async ({ world }) => {
  world.home({ '.bashrc': 'alias hi="echo ALIAS"\ngreet() { echo "FUNCTION $1"; }\n' })
  const run = await world.run([bash('hi'), bash('true && greet you')], ALL)
  expect(run.results.map(({ text }) => text)).toEqual(['ALIAS', 'FUNCTION you'])
})

test("printing a file in the shell loads its folder's instructions", async ({ world }) => {
  world.files({ 'api/CLAUDE.md': 'API_NOTES', 'api/a.ts': '1' })
  expect((await world.run([bash('cat api/a.ts')], ALL)).last).toMention('API_NOTES')
})

test("a formatter's change does not stand in the way of the next Write", async ({ world }) => {
  world.settings(hook('PostToolUse', 'Write', 'echo formatted >> a'))
  await world.run([write(world.path('a'), 'one\n'), write(world.path('a'), 'two\n')], ALL)
  expect(world.read('a')).toBe('two\nformatted\n')
})
