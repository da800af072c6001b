import fc from 'fast-check'
import { expect, test } from 'vitest'
import { interpret } from '../../src/extensions/hooks/interpret.ts'
import { merge } from '../../src/extensions/hooks/merge.ts'
import { HOOK_EVENTS } from '../../src/setup/hooks/events.ts'

const SEEDED = { seed: 7, numRuns: 400 }
const noise = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', '\n', 'a', ' ', ':', '{"', '{}', 'é') })
const decision = (permissionDecision: string, permissionDecisionReason = 'why') => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
})

function answerTo(stdout: string, code = 0, event = 'PreToolUse') {
  const hook = {
    event,
    handler: { type: 'command', command: 'guard' },
    origin: { scope: 'user', file: 'settings.json' },
  }
  return interpret({ ending: 'answered', code, stdout, stderr: '' }, { hook, input: {}, timeoutMs: 1000 })
}

test('a denial counts whatever is printed around it, and whatever the exit code', () => {
  const property = fc.property(
    noise,
    noise,
    fc.string({ minLength: 1 }),
    fc.nat(2),
    fc.nat(3),
    (before, after, reason, indent, code) => {
      const stdout = `${before}.\n${JSON.stringify(decision('deny', reason), null, indent)}\n${after}`
      expect(answerTo(stdout, code).block).toBe(reason)
    },
  )
  fc.assert(property, SEEDED)
})

test('no output makes the reader throw, and every unusual exit is reported', () => {
  const key = fc.constantFrom(
    'decision',
    'reason',
    'continue',
    'hookSpecificOutput',
    'updatedInput',
    'hookEventName',
    '__proto__',
  )
  const json = fc
    .dictionary(key, fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue())))
    .map((value) => JSON.stringify(value))
  const event = fc.constantFrom(...Object.keys(HOOK_EVENTS))
  const property = fc.property(fc.oneof(json, noise), fc.constantFrom(0, 1, 3, 255), event, (stdout, code, name) => {
    const answer = answerTo(stdout, code, name)
    expect(answer.permission?.behavior).not.toBe('allow')
    if (code !== 0) expect(answer.failure).toContain('guard')
  })
  fc.assert(property, SEEDED)
})

test('the strictest decision wins in any order', () => {
  const order = ['deny', 'defer', 'ask', 'allow']
  const property = fc.property(fc.array(fc.constantFrom(...order), { minLength: 1 }), (given) => {
    const { block, permission } = merge(given.map((word) => answerTo(JSON.stringify(decision(word)))))
    expect(block ? 'deny' : permission?.behavior).toBe(order.find((word) => given.includes(word)))
  })
  fc.assert(property, SEEDED)
})

test('exit 2 blocks even beside an approval', () => {
  const { block, permission } = merge([answerTo(JSON.stringify(decision('allow')), 2)])
  expect([typeof block, permission]).toEqual(['string', undefined])
})

test('a denial is found after a flood of braces', () => {
  expect(answerTo(`${'{"a": 1}\n{"'.repeat(50_000)}\n${JSON.stringify(decision('deny'))}`).permission?.behavior).toBe(
    'ask',
  )
  expect(answerTo(`${'{"a": 1}\n'.repeat(50_000)}${JSON.stringify(decision('deny'))}`).block).toBe('why')
})
