import fc from 'fast-check'
import { forEachLine, lastOffsetOf } from '../../src/store/json-lines.ts'
import { expect, test } from '../support/index.ts'

const PIECE = 256 * 1024

test('lines of any length are read whole, with either line end and with none at the last', ({ world }) => {
  const length = fc.oneof(fc.nat(20), fc.integer({ min: PIECE / 2 - 12, max: PIECE / 2 + 2 }), fc.nat(PIECE))
  const ending = fc.constantFrom('\n', '\r\n', '\n\n')
  const property = fc.property(fc.array(length, { maxLength: 6 }), ending, fc.boolean(), (lengths, end, isClosed) => {
    const lines = lengths.map((length) => JSON.stringify({ text: 'é'.repeat(length) }))
    world.files({ lines: lines.join(end) + (isClosed ? end : '') })
    const read = []
    forEachLine(world.path('lines'), { start: 0 }, (line) => read.push(JSON.stringify(line)))
    return read.join('\n') === lines.join('\n')
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

test('a text is found even where it lies across two pieces', ({ world }) => {
  for (let after = PIECE - 7; after <= PIECE + 1; after++) {
    world.files({ lines: `needle and needle${'.'.repeat(after)}` })
    expect(lastOffsetOf(world.path('lines'), 'needle', 0)).toBe(11)
  }
})
