import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Piece, Pieces, piecesOf } from '../../src/frontends/terminal/markdown/pieces.ts'

const line = fc.constantFrom(
  '',
  '',
  'word',
  '- item',
  '  more',
  '| a | b |',
  '|---|---|',
  '```',
  '```js',
  '~~~',
  '# Title',
)
const markdown = fc.array(line, { maxLength: 60, size: 'max' }).map((lines) => lines.join('\n'))
const wordsOf = (text: string) => text.split('\n').filter((each) => each.trim() && !/^(```|~~~)/.test(each))

test('the pieces do not depend on how the stream was cut, and lose no line', () => {
  const property = fc.property(markdown, fc.integer({ min: 1, max: 12 }), (text, size) => {
    const streamed: Piece[] = []
    const pieces = new Pieces((piece) => streamed.push(piece))
    for (let at = 0; at < text.length; at += size) pieces.add(text.slice(at, at + size))
    pieces.end()
    expect(streamed).toEqual(piecesOf(text))
    expect(streamed.flatMap((piece) => wordsOf(piece.text))).toEqual(wordsOf(text))
  })
  fc.assert(property, { seed: 1 })
})

test('a table of any length stays whole', () => {
  const table = `| a | b |\n|---|---|${'\n| 1 | 2 |'.repeat(30)}`
  expect(piecesOf(table).map(({ text }) => text)).toEqual([table])
})
