import { diffWordsWithSpace } from 'diff'
import type { Hunk } from '../../../tools/types.ts'
import { hang, revealed, wrap } from '../layout.ts'
import { bold, dim, green, type Paint, plain, red, underline } from '../style.ts'

const PAINTS: Record<string, Paint> = { '+': green, '-': red }
const MAX_CHANGED_WORDS = 12

export function diffRows(hunks: readonly Hunk[], width: number): string[] {
  const digits = String(
    Math.max(...hunks.map((hunk) => Math.max(hunk.oldStart, hunk.newStart) + hunk.lines.length)),
  ).length
  return hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [dim('⋮'.padStart(digits))] : []),
    ...hunkRows(hunk, digits, width),
  ])
}

export function diffSize(hunks: readonly Hunk[]): string {
  const amount = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length
  return `+${amount('+')} -${amount('-')}`
}

export function newFileHunk(content: string): Hunk {
  const lines = content
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `+${line}`)
  return { oldStart: 1, oldLines: 0, newStart: 1, newLines: lines.length, lines }
}

function hunkRows(hunk: Hunk, digits: number, width: number): string[] {
  const lines = hunk.lines.filter((line) => line[0] !== '\\').map((line) => revealed(line.replace(/\r$/, '')))
  let { oldStart: oldNumber, newStart: newNumber } = hunk
  return lines.flatMap((line, index) => {
    const sign = line[0] ?? ' '
    const number = sign === '-' ? oldNumber : newNumber
    if (sign !== '+') oldNumber++
    if (sign !== '-') newNumber++
    const paint = PAINTS[sign] ?? plain
    const gutter = `${dim(String(number).padStart(digits))} ${paint(sign)} `
    return hang(gutter, wrap(paint(withChangedWords(lines, index)), width - digits - 3))
  })
}

/** Where one line replaces one other, the words that differ stand out. */
function withChangedWords(lines: readonly string[], index: number): string {
  const text = lines[index]?.slice(1) ?? ''
  const isOld = lines[index]?.[0] === '-'
  const first = isOld ? index : index - 1
  const signs = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.[0] ?? ' ').join('')
  if (!/^[^-]-\+[^+]$/.test(signs)) return text
  const [before = '', after = ''] = lines.slice(first, first + 2).map((line) => line.slice(1))
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS })
  const own = parts?.filter(({ added, removed }) => !(isOld ? added : removed))
  return own?.map(({ value, added, removed }) => (added || removed ? bold(underline(value)) : value)).join('') ?? text
}
