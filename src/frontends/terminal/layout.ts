// Turns text into rows of a given width.

import { sliceByColumn, visibleWidth, wrapTextWithAnsi } from '@earendil-works/pi-tui/dist/utils.js'
import { count, printable } from '../../base/text.ts'
import { speltOut } from '../shared/permission-text.ts'
import { dim, type Paint, plain } from './style.ts'

export type Rows = (width: number) => string[]

const TAB = '    '
const MIN_LAST_COLUMN = 20

/** Any text that is not our own passes through here, or through `revealed`, before it is styled. */
export function clean(text: string): string {
  return printable(text).replaceAll('\t', TAB)
}

/** For what the user approves: hidden characters are spelt out, since dropping them would show another command. */
export function revealed(text: string): string {
  return clean(speltOut(text))
}

export function oneLine(text: string): string {
  return clean(text).replace(/\s+/g, ' ').trim()
}

export function wrap(styled: string, width: number): string[] {
  return wrapTextWithAnsi(styled, Math.max(1, width))
}

/** Cleans, wraps and paints. */
export function paragraph(text: string, width: number, paint: Paint = plain): string[] {
  return wrap(clean(text), width).map((row) => row && paint(row))
}

export function shorten(styled: string, width: number): string {
  if (visibleWidth(styled) <= width) return styled
  const kept = `${sliceByColumn(styled, 0, Math.max(0, Math.floor(width) - 1), true)}…`
  return kept.includes('\x1b') ? `${kept}\x1b[0m` : kept
}

export function pad(styled: string, width: number): string {
  return styled + ' '.repeat(Math.max(0, width - visibleWidth(styled)))
}

/** Lays rows on a block of background colour, if there is one. */
export function band(rows: string[], shade: Paint | undefined, width: number): string[] {
  return shade ? rows.map((row) => shade(pad(row, width))) : rows
}

/** Puts the mark before the first row, and lines the others up under its text. */
export function hang(mark: string, rows: readonly string[]): string[] {
  const indent = ' '.repeat(visibleWidth(mark))
  return rows.map((row, index) => (index === 0 ? mark + row : row && indent + row))
}

export function indent(rows: readonly string[]): string[] {
  return hang('  ', rows)
}

/** One row with `right` at its far end. It is `left` that gives way. */
export function spread(left: string, right: string, width: number): string {
  const room = width - visibleWidth(right)
  return room < 4 ? shorten(right, width) : pad(shorten(left, room - 2), room) + right
}

/** Lines up styled cells. The last column wraps, on rows of its own if there is no room beside the others. */
export function columns(table: readonly (readonly string[])[], width: number): string[] {
  const widthOf = (column: number): number => Math.max(...table.map((cells) => visibleWidth(cells[column] ?? '')))
  const widths = (table[0] ?? []).slice(0, -1).map((_, column) => widthOf(column) + 2)
  return table.flatMap((cells) => {
    const lead = widths.map((each, column) => pad(cells[column] ?? '', each)).join('')
    const last = cells.at(-1) ?? ''
    const room = width - visibleWidth(lead)
    if (room >= MIN_LAST_COLUMN) return hang(lead, wrap(last, room))
    return [...wrap(cells.slice(0, -1).join('  '), width), ...(last ? indent(wrap(last, width - 2)) : [])]
  })
}

export function moreLines(amount: number): string {
  return dim(`… ${count(amount, 'more line')} (ctrl+o)`)
}

/** The first rows, and a count of the others. One row is never hidden behind a row that says so. */
export function firstRows(rows: readonly string[], limit: number): string[] {
  return rows.length <= limit + 1 ? [...rows] : [...rows.slice(0, limit), moreLines(rows.length - limit)]
}

/** Joins the parts that are there. */
export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ')
}
