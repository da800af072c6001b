import { BUILTIN_TOOLS } from '../../src/tools/builtin.ts'
import { call, expect, read, test, write } from '../support/index.ts'

test('the specs of all tools fit their share of the first request', () => {
  const specs = BUILTIN_TOOLS.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema,
  }))
  expect(Buffer.byteLength(JSON.stringify(specs))).toBeLessThanOrEqual(7300)
})

test('an unknown key is tolerated, and a missing one is named', async ({ world }) => {
  world.files({ a: 'text' })
  const run = await world.run([read('a', { reason: 'curious' }), call('Read', {})])
  expect(run.results).toMatchObject([{ text: '1\ttext' }, { error: true, text: expect.stringContaining('file_path') }])
})

test('TodoWrite reports the old and the new list', async ({ world }) => {
  const lists = ['in_progress', 'completed'].map((status) => [{ content: 'Fix it', status, activeForm: 'Fixing it' }])
  const { events } = await world.run(lists.map((todos) => call('TodoWrite', { todos })))
  expect(events.findLast((event) => event.tool_use_result).tool_use_result).toEqual({
    oldTodos: lists[0],
    newTodos: lists[1],
  })
})

test('after EnterPlanMode nothing is written', async ({ world }) => {
  const args = ['--permission-mode', 'acceptEdits', '--tools', 'EnterPlanMode,Write']
  const run = await world.run([call('EnterPlanMode'), write('a')], { args })
  expect([run.results.map(({ error }) => error), world.exists('a')]).toEqual([[false, true], false])
})
