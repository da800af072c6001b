// Every test in this folder passes on Claude Code too: point REINS_TEST_CLI at it.
import { call, expect, type Json, test } from '../support/index.ts'
import { allow, hosted } from './hosted.ts'

const QUESTION = {
  question: 'Which database?',
  header: 'Database',
  multiSelect: false,
  options: ['Postgres', 'SQLite'].map((label) => ({ label, description: `Use ${label}` })),
}
const ask = call('AskUserQuestion', { questions: [QUESTION] })

test("the user's answer reaches the model, and no rule can answer for them", async ({ world }) => {
  const answers = { [QUESTION.question]: 'DuckDB, please' }
  const answer = ({ input }: Json) => allow({ input: { ...input, answers } })
  const run = await hosted(world, [ask], answer, '--allowedTools', 'AskUserQuestion')
  expect(run.asked).toEqual(['AskUserQuestion'])
  expect(run.results[0].text).toMention('Which database?', 'DuckDB, please')
  expect(run.events.find((event) => event.tool_use_result).tool_use_result).toMatchObject({
    questions: [QUESTION],
    answers,
  })
})

test('a question with one option, or in dontAsk mode, is never put', async ({ world }) => {
  const lone = call('AskUserQuestion', { questions: [{ ...QUESTION, options: QUESTION.options.slice(1) }] })
  expect(await hosted(world, [lone], allow)).toMatchObject({ asked: [], errors: [true] })
  expect(await hosted(world, [ask], allow, '--permission-mode', 'dontAsk')).toMatchObject({ asked: [], errors: [true] })
})

test('with nobody to ask, a question fails and the run goes on', async ({ world }) => {
  const run = await world.run([ask])
  expect([run.code, run.results[0].error]).toEqual([0, true])
})

test('outside plan mode there is no plan to approve', async ({ world }) => {
  expect(await hosted(world, [call('ExitPlanMode', { plan: 'x' })], allow)).toMatchObject({ asked: [], errors: [true] })
})
