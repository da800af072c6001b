import { expect, say, test } from '../support/index.ts'

test('--continue with nothing to continue begins a conversation', async ({ world }) => {
  const run = await world.run([say('hello')], { args: ['--continue'] })
  expect([run.code, run.result.result]).toEqual([0, 'hello'])
})
