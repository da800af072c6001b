import fc from 'fast-check'
import { expect, test } from 'vitest'
import { explainMiss } from '../../src/tools/files/nearest-text.ts'
import { findText } from '../../src/tools/files/replace-text.ts'

const options = { seed: 20240611, numRuns: 1000 }
const textOf = (...units: string[]) => fc.array(fc.constantFrom(...units), { maxLength: 12 }).map((all) => all.join(''))
const plain = textOf('a', 'b', ' ', '\t', '\n', 'é', '😀', '$&')
const mixed = textOf('a', 'b', '\t', '\n', '\r\n', 'é')
const anyBytes = fc
  .array(fc.constantFrom([0xe9], [0x93], [0xef, 0xbb, 0xbf], [13, 10], [10], [13], [9], [97], [0]), { maxLength: 20 })
  .map((units) => Buffer.from(units.flat()))
const lf = (text: string) => text.replaceAll('\r\n', '\n')
const crlf = (text: string) => text.replaceAll('\n', '\r\n')

test('no byte outside the match changes', () => {
  fc.assert(
    fc.property(anyBytes, mixed, anyBytes, plain, (before, middle, after, replacement) => {
      const file = Buffer.concat([before, Buffer.from(`<${middle}>`), after])
      const matches = findText(file, `<${lf(middle)}>`)
      const edited = matches.replaceWith(`[${replacement}]`)
      const end = edited.length - after.length
      expect(matches.unique).toBe(true)
      expect([edited.subarray(0, before.length), edited.subarray(end)]).toEqual([before, after])
      expect(lf(edited.toString('utf8', before.length, end))).toBe(`[${replacement}]`)
    }),
    options,
  )
})

test('whatever the line ends, the text reads as after a plain replacement', () => {
  fc.assert(
    fc.property(mixed, fc.nat(12), fc.integer({ min: 1, max: 4 }), plain, (text, from, length, replacement) => {
      const wanted = lf(text).slice(from, from + length) || 'a'
      const edited = findText(Buffer.from(text), wanted).replaceWith(replacement)
      expect(lf(edited.toString())).toBe(lf(text).split(wanted).join(replacement))
    }),
    options,
  )
})

test('a CRLF file stays a CRLF file', () => {
  fc.assert(
    fc.property(plain, plain.filter(Boolean), plain, plain, (before, wanted, after, replacement) => {
      const text = `top\n${before}${wanted}${after}`
      const edited = findText(Buffer.from(crlf(text)), wanted).replaceWith(replacement)
      expect(edited.toString()).toBe(crlf(text.split(wanted).join(replacement)))
    }),
    options,
  )
})

test('lines quoted as context keep their own line ends', () => {
  fc.assert(
    fc.property(mixed, mixed, (above, below) => {
      const edited = findText(Buffer.from(`${above}OLD${below}`), lf(`${above}OLD${below}`))
      expect(edited.replaceWith(lf(`${above}new${below}`)).toString()).toBe(`${above}new${below}`)
    }),
    options,
  )
})

test('overlapping matches are ambiguous, and a spelt-out carriage return is literal', () => {
  expect(findText(Buffer.from('aaa'), 'aa').unique).toBe(false)
  expect(findText(Buffer.from('a\r\nb\r\n'), '\r\n').replaceWith('\n').toString()).toBe('a\nb\n')
})

test('a miss by indentation points at the right line', () => {
  const lines = Array.from({ length: 60 }, (_, index) => `\tconst value${index} = compute(${index * 7})`)
  fc.assert(
    fc.property(fc.nat(50), fc.integer({ min: 1, max: 8 }), (start, length) => {
      const wanted = lines.slice(start, start + length).join('\n')
      const explanation = explainMiss(lines.join('\n'), wanted.replaceAll('\t', '    '))
      expect(explanation).toContain(`only in white space:\n${start + 1}\t${lines[start]}`)
    }),
    { ...options, numRuns: 100 },
  )
})
