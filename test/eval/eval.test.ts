// The evaluation itself, with a scripted model in place of a real one.
import { spawnSync } from 'node:child_process'
import { tmpdir } from 'node:os'
import { fileURLToPath } from 'node:url'
import { addEntrant } from '../../bench/arguments.ts'
import { attempt, confined } from '../../eval/attempt.ts'
import { TASKS } from '../../eval/tasks.ts'
import { bash, expect, httpError, type Json, read, say, test, type World } from '../support/index.ts'
import { BUILT_CLI } from '../support/world.ts'

const [reins] = addEntrant(`reins=${BUILT_CLI}`)
const [bwrap, ...probe] = confined(['true'], tmpdir())
const hasSandbox = spawnSync(bwrap, probe).status === 0

async function scripted(world: World, task: Json, script: Json, extra: Json = {}) {
  const model = await world.serve(script, extra)
  const conditions = { url: model.url, model: 'm', api: 'anthropic', seconds: 90, sandbox: false, ...extra }
  return { model, ...(await attempt(task, reins, conditions)) }
}

function evaluate(world: World, args: string[], env?: Json) {
  const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url))
  world.cli = [inRepository('node_modules/.bin/tsx'), inRepository('eval/main.ts')]
  return world.exec(['--no-sandbox', '--model', 'm', ...args], { env })
}

test.for(TASKS)('$name: the solution passes, and doing nothing fails', async (task, { world }) => {
  const [good, idle] = await Promise.all([scripted(world, task, task.solution), scripted(world, task, [])])
  expect([good.solved, idle.solved]).toEqual([true, false])
  expect(good.model.results.filter((result) => result?.error)).toHaveLength(task.name.includes('refusal') ? 1 : 0)
})

test.for(['anthropic', 'chat', 'responses'])('%s: tokens are counted, and the key added', async (api, { world }) => {
  const cached = { ...say('4471'), usage: { cache_read_input_tokens: 1000 } }
  const { model, ...result } = await scripted(world, TASKS[0], [read('config.json'), cached], { api, key: 'real-key' })
  expect(result).toMatchObject({ solved: true, requests: 2, input: 1200, output: 20 })
  expect(JSON.stringify(model.requests[0].headers)).toMention('real-key')
})

test('an agent that goes round in circles is stopped', async ({ world }) => {
  const result = await scripted(world, TASKS[0], [], { fallback: bash('true') })
  expect(result).toMatchObject({ solved: false, requests: 12 })
})

test.skipIf(!hasSandbox)('neither the model nor a check can write outside the task', async ({ world }) => {
  const task = { ...TASKS[0], answer: undefined, check: `touch ${world.path('by-check')}; test -e inside` }
  const { solved } = await scripted(world, task, [bash(`touch inside ${world.path('by-model')}`)], { sandbox: true })
  expect([solved, world.exists('by-model'), world.exists('by-check')]).toEqual([true, false, false])
})

test('the command prints tasks solved and tokens used', async ({ world }) => {
  const model = await world.serve([], { fallback: say('4471') })
  const { stdout } = await evaluate(world, ['--url', `${model.url}/v1`, '--only', 'a value', 'typo'])
  expect(stdout).toMention('| fix a typo (held out) | failed, 110 tokens |', '**Solved** | 1 of 2', '**Tokens** | 220')
})

test('with no server named, any model that Reins knows is served', async ({ world }) => {
  const model = await world.serve([read('config.json'), say('4471')])
  const { stdout } = await evaluate(world, ['--model', 'ollama/q', '--only', 'a value'], { OLLAMA_HOST: model.url })
  expect(stdout).toMention('| read a value | solved, 220 tokens |')
  expect(model.last).toMention('Which port', 'localhost')
})

test('a wrong key is an error, not a score', async ({ world }) => {
  const model = await world.serve([httpError(401)])
  const run = await evaluate(world, ['--url', model.url])
  expect(run).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('no answer: 401') })
})
