import xterm from '@xterm/headless'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Canvas } from '../../src/frontends/terminal/canvas.ts'

const [WIDTH, HEIGHT] = [20, 6]
const rows = (maxLength: number) => fc.array(fc.constantFrom('', 'a', 'b', 'long row'), { maxLength })
const frames = fc.array(fc.record({ printed: rows(8), live: rows(HEIGHT - 2) }), { minLength: 1 })

test('after any frames, the terminal holds every printed row once, and then the live rows', async () => {
  const property = fc.asyncProperty(frames, async (all) => {
    const terminal = new xterm.Terminal({ cols: WIDTH, rows: HEIGHT, allowProposedApi: true })
    const canvas = new Canvas(WIDTH)
    canvas.resize(WIDTH, HEIGHT)
    const output = all.map(({ printed, live }) => {
      canvas.print({ rows: printed, at: () => printed })
      return canvas.frame([...live, '---', '>'])
    })
    await new Promise<void>((resolve) => terminal.write(output.join(''), resolve))
    const { active } = terminal.buffer
    const shown = Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString().trimEnd())
    const expected = [...all.flatMap(({ printed }) => printed), ...(all.at(-1)?.live ?? []), '---', '>']
    expect(shown.join('\n').trimEnd()).toBe(expected.join('\n'))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
