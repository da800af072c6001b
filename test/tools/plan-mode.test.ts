import { allow, deny, hosted } from '../parity/hosted.ts'
import { call, expect, test, write } from '../support/index.ts'

test('an approved plan brings back the mode from before planning', async ({ world }) => {
  const script = [call('EnterPlanMode'), call('ExitPlanMode', { plan: 'Write a' }), write(world.path('a'))]
  const run = await hosted(world, script, allow, '--permission-mode', 'acceptEdits')
  expect(run).toMatchObject({ asked: ['ExitPlanMode'], errors: [false, false, false] })
  expect(world.exists('a')).toBe(true)
})

test('a refused plan keeps plan mode on, and the model hears why', async ({ world }) => {
  const script = [call('EnterPlanMode'), call('ExitPlanMode', { plan: 'Write a' }), write(world.path('a'))]
  const run = await hosted(world, script, deny, '--permission-mode', 'acceptEdits')
  expect(run.results[1].text).toMention('NOT_LIKE_THIS')
  expect([run.errors, world.exists('a')]).toEqual([[false, true, true], false])
})
