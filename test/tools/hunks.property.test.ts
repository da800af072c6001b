import { applyPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { hunksOf } from '../../src/tools/files/hunks.ts'

test('the hunks of a change in a large file turn the old text into the new, with their context', () => {
  const change = fc.record({
    lines: fc.integer({ min: 20, max: 3000 }),
    at: fc.nat(),
    removed: fc.nat(30),
    added: fc.constantFrom('', 'x', '\n', 'é\nnew\n'),
  })
  fc.assert(
    fc.property(change, ({ lines, at, removed, added }) => {
      const before = Array.from({ length: lines }, (_, i) => `line ${i}\n`).join('')
      const after = before.slice(0, at % before.length) + added + before.slice((at % before.length) + removed)
      const hunks = hunksOf({ before: Buffer.from(before), after: Buffer.from(after) })
      expect(applyPatch(before, { hunks })).toBe(after)
      for (const hunk of hunks.filter(({ oldStart }) => oldStart > 1)) {
        expect(hunk.lines.slice(0, 3)).toEqual([0, 1, 2].map((i) => ` line ${hunk.oldStart - 1 + i}`))
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})
