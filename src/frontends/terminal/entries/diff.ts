import { sliceByColumn, visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import { diffWordsWithSpace } from 'diff'
import type { Hunk } from '../../../tools/types.ts'
import { band, clean, hang, moreLines, revealed, wrap } from '../layout.ts'
import { highlighted } from '../markdown/lazy.ts'
import { bold, dim, green, type Paint, plain, red, tint, underline } from '../style.ts'

interface Line {
  sign: string
  number: number
  text: string
}

const LOOKS: Record<string, { paint: Paint; shade: 'added' | 'removed' }> = {
  '+': { paint: green, shade: 'added' },
  '-': { paint: red, shade: 'removed' },
}
/** The one colour that stays readable on a strong tint. */
const DEFAULT_COLOUR = '\x1b[39m'
const MAX_CHANGED_WORDS = 12
const MAX_HIGHLIGHTED_LINES = 1000

/** The file's name tells its language. */
export function diffRows(
  hunks: readonly Hunk[],
  file: string,
  width: number,
  limit = Number.POSITIVE_INFINITY,
): string[] {
  const numbered = hunks.map(linesOf)
  const digits = String(numbered.at(-1)?.at(-1)?.number ?? 0).length
  const language = file.split(/[./]/).at(-1) ?? ''
  let room = limit
  const rows = numbered.flatMap((lines, index) => {
    const shown = lines.slice(0, Math.max(0, room))
    room -= lines.length
    const gap = index > 0 ? [dim('⋮'.padStart(digits))] : []
    return shown.length > 0 ? [...gap, ...hunkRows(shown, language, digits, width)] : []
  })
  return room < 0 ? [...rows, moreLines(-room)] : rows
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

function linesOf({ lines, oldStart, newStart }: Hunk): Line[] {
  let [oldNumber, newNumber] = [oldStart, newStart]
  return lines
    .filter((line) => line[0] !== '\\')
    .map((line) => {
      const sign = line[0] ?? ' '
      const number = sign === '-' ? oldNumber : newNumber
      if (sign !== '+') oldNumber++
      if (sign !== '-') newNumber++
      return { sign, number, text: revealed(line.slice(1).replace(/\r$/, '')) }
    })
}

function hunkRows(lines: readonly Line[], language: string, digits: number, width: number): string[] {
  // Without tints, the colour of the text is what shows a change.
  const mayHighlight = tint('added') && lines.length <= MAX_HIGHLIGHTED_LINES
  const code = mayHighlight ? highlighted(lines.map(({ text }) => text).join('\n'), language) : []
  const widest = lines.reduce((most, { text }) => Math.max(most, visibleWidth(text)), 0)
  return lines.flatMap(({ sign, number, text }, index) => {
    const look = LOOKS[sign]
    const { paint = plain } = look ?? {}
    const stress = look && tint(`${look.shade}Word`)
    const styled = stressed(code[index] ?? text, changedColumns(lines, index), stress)
    const gutter = `${dim(String(number).padStart(digits))} ${paint(sign)} `
    const rows = hang(gutter, wrap(mayHighlight ? styled : paint(styled), width - digits - 3))
    return band(rows, look && tint(look.shade), Math.min(width, digits + widest + 4))
  })
}

/** Where one line replaces one other: from the first word that differs to the last. */
function changedColumns(lines: readonly Line[], index: number): [start: number, end: number] | undefined {
  const first = lines[index]?.sign === '-' ? index : index - 1
  const signs = [-1, 0, 1, 2].map((offset) => lines[first + offset]?.sign ?? ' ').join('')
  if (!/^[^-]-\+[^+]$/.test(signs)) return undefined
  const [before = '', after = ''] = lines.slice(first, first + 2).map(({ text }) => text)
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS })
  if (!parts) return undefined
  const [head = 0, tail = 0] = [parts[0], parts.at(-1)].map((part) =>
    !part || part.added || part.removed ? 0 : visibleWidth(part.value),
  )
  return [head, visibleWidth(index === first ? before : after) - tail]
}

function stressed(styled: string, [start, end]: [number, number] = [0, 0], shade: Paint | undefined): string {
  if (start >= end) return styled
  const part = (from: number, to: number): string => sliceByColumn(styled, from, to - from)
  const words = clean(part(start, end))
  return (
    part(0, start) + (shade ? shade(DEFAULT_COLOUR + words) : bold(underline(words))) + part(end, visibleWidth(styled))
  )
}
