import { bash, call, expect, httpError, say, test } from '../support/index.ts'

test('json with --verbose is a list of all messages', async ({ world }) => {
  const { stdout } = await world.run([say('a')], { format: 'text', args: ['--output-format', 'json', '--verbose'] })
  expect(JSON.parse(stdout).map(({ type }) => type)).toEqual(['system', 'assistant', 'result'])
})

test('in text output, a failure inside the run goes to stdout', async ({ world }) => {
  const run = await world.run([], { format: 'text', fallback: httpError(400, { message: 'THE_CAUSE' }) })
  expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('THE_CAUSE') })
})

test('the reply that crosses the budget does not run its calls', async ({ world }) => {
  const costly = { ...bash('touch a'), usage: { input_tokens: 50_000 } }
  const run = await world.run([costly], { allow: 'Bash', args: ['--max-budget-usd', '0.01'] })
  expect([run.result.subtype, world.exists('a')]).toEqual(['error_max_budget_usd', false])
})

test('an empty reply is asked for again', async ({ world }) => {
  expect((await world.run([{ blocks: [] }, say('later')])).result.result).toBe('later')
})

test("a schema's formats are not enforced", async ({ world }) => {
  const schema = { type: 'object', properties: { to: { type: 'string', format: 'email' } } }
  const run = await world.run([call('StructuredOutput', { to: 'nobody' })], {
    args: ['--json-schema', JSON.stringify(schema)],
  })
  expect(run.result.structured_output).toEqual({ to: 'nobody' })
})

test('a short background command may finish before the run ends', async ({ world }) => {
  await world.run([bash('sleep 1; touch late', { run_in_background: true })], { allow: 'Bash', fallback: say('done') })
  expect(world.exists('late')).toBe(true)
})
