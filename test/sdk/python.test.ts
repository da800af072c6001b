import { join } from 'node:path'
import { describe } from 'vitest'
import {
  bash,
  call,
  edit,
  expect,
  read,
  type Script,
  say,
  test,
  think,
  together,
  type World,
  write,
} from '../support/index.ts'
import { BUILT_CLI } from '../support/world.ts'
import { execIn, hasOfficialSdks, PYTHON, ROOT } from './support.ts'

async function host(world: World, scenario: string, script: Script) {
  const model = await world.serve(script)
  const exit = await execIn(world, [PYTHON, join(ROOT, 'test/sdk/python-host.py'), scenario, BUILT_CLI], {
    env: model.env,
  })
  expect(exit.code).toBe(0)
  return { model, stderr: exit.stderr, ...JSON.parse(exit.stdout) }
}

describe.skipIf(!hasOfficialSdks)('the official Python SDK', () => {
  test('gets an answer after it has closed our input, with no complaint about the version', async ({ world }) => {
    const { results, stderr } = await host(world, 'one_shot', [together(think('hmm'), bash('ls')), say('Héllo 🌍')])
    expect([results, stderr]).toEqual([['Héllo 🌍'], ''])
  })

  test('answers permission questions, hooks and tool calls', async ({ world }) => {
    const script = [
      bash('touch denied'),
      bash('touch ok'),
      bash('touch ok'),
      write('b'),
      call('mcp__calc__add', { a: 2, b: 3 }),
    ]
    const { model, asked, hooked } = await host(world, 'callbacks', script)
    expect([asked, hooked]).toEqual([['touch denied', 'touch ok'], ['PreToolUse']])
    expect(world.sh('ls')).toBe('ok\n')
    expect(model.last).toMention('NOT_THAT', 'GUARDED', 'sum 5')
  })

  test('interrupts, changes model and mode, and goes on', async ({ world }) => {
    const { model, results } = await host(world, 'turns', [
      bash('touch started; sleep 600'),
      write('b'),
      say('Second.'),
    ])
    expect(results).toEqual(['error_during_execution', 'Second.'])
    expect([model.requests.at(-1)?.body.model, world.exists('b')]).toEqual(['claude-haiku-4-5', true])
  })

  test('is sent no line over its limit when a large file is edited', async ({ world }) => {
    const filler = 'ü filler line\n'.repeat(150_000)
    world.files({ 'big.txt': `old\n${filler}` })
    const { results, hooked } = await host(world, 'large', [
      read('big.txt', { limit: 5 }),
      edit('big.txt', 'old', 'new'),
    ])
    expect([results, hooked]).toEqual([['done'], ['PostToolUse', 'PostToolUse']])
    expect(world.read('big.txt') === `new\n${filler}`).toBe(true)
  })
})
