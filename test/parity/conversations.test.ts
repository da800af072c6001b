import { bash, expect, say, test } from '../support/index.ts'

test('--continue with nothing to continue begins a conversation', async ({ world }) => {
  const run = await world.run([say('hello')], { args: ['--continue'] })
  expect([run.code, run.result.result]).toEqual([0, 'hello'])
})

test('a conversation goes on as the agent that it ran as', async ({ world }) => {
  world.files({ '.claude/agents/reader.md': '---\nname: reader\ndescription: Reads\ntools: Read\n---\nONLY_READ' })
  await world.run([], { args: ['--agent', 'reader'] })
  const run = await world.run([bash('touch a')], { allow: 'Bash', args: ['--continue'] })
  expect(run.first).toMention('ONLY_READ')
  expect(world.exists('a')).toBe(false)
})
