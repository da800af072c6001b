import { expect, test } from 'vitest'
import { likelyMeant } from '../../src/base/text.ts'

test.for([
  ['modle', 'model'],
  ['HLEP', 'help'],
  ['modl', 'model'],
  ['hello', undefined],
  ['lepH', undefined],
] as const)('%s was probably meant to be %s', ([word, meant]) => {
  expect(likelyMeant(word, ['help', 'model', 'memory'])).toBe(meant)
})
