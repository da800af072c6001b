// Works out the least that must be written to turn one frame into the next. Finished rows are printed once, above the
// live ones, and become the terminal's scrollback, so a frame costs the same after any number of turns.
import { CURSOR_MARKER, FAKE_CURSOR_END, FAKE_CURSOR_START } from '@earendil-works/pi-tui/dist/tui.js'
import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'
import type { Rows } from './layout.ts'

/** Finished rows, and how they would be at another width. */
export interface Block {
  rows: string[]
  at: Rows
}

export const SHOW_CURSOR = '\x1b[?25h'
/** Shown at once, with the cursor hidden, and with no wrapping in case the terminal measures a character otherwise. */
const BEGIN_FRAME = '\x1b[?2026h\x1b[?25l\x1b[?7l'
const END_FRAME = '\x1b[?7h\x1b[?2026l'
const ERASE_ROW = '\x1b[2K'
const ERASE_BELOW = '\x1b[J'
/** More than a screen can hold. */
const RECENT_BLOCKS = 200
// biome-ignore lint/suspicious/noControlCharactersInRegex: it tells our own colours from every other control
const COLOUR_OR_CONTROL = /(\x1b\[[\d;:]*m)|\p{Cc}/gu

export class Canvas {
  private unprinted: Block[] = []
  private recent: Block[] = []
  private live: string[] = []
  /** Counted from the first live row. */
  private cursor = { row: 0, column: 0 }
  private erasure = ''
  private height = 0

  constructor(private width: number) {}

  print(block: Block): void {
    this.unprinted.push(block)
  }

  frame(view: readonly string[]): string {
    const blocks = this.unprinted.splice(0)
    const printed = blocks.flatMap(({ rows }) => rows)
    const rows = [...printed, ...view].map(finish)
    const { live: before, cursor: from } = this
    const slide = slideBetween(before, rows, this.height)
    let at = from.row
    let output = this.erasure
    const moveTo = (row: number): void => {
      // Only a line feed can make a new row at the bottom of the screen.
      output += row < at ? `${up(at - row)}\r` : `\r${'\n'.repeat(row - at)}`
      at = row
    }
    for (const [index, row] of rows.entries()) {
      if (index === slide?.from) {
        // Room is made at the bottom first, or the rows that slide would fall off the screen.
        moveTo(rows.length - 1)
        moveTo(index)
        output += `\x1b[${slide.by}L`
        before.splice(index, 0, ...Array<string>(slide.by).fill(''))
      }
      if (row === before[index]) continue
      moveTo(index)
      output += ERASE_ROW + row
    }
    if (before.length > rows.length) {
      moveTo(rows.length)
      output += ERASE_BELOW
    }
    const cursor = cursorIn(view)
    const { row, column } = cursor ?? { row: Math.max(0, view.length - 1), column: 0 }
    if (blocks.length > 0) this.recent = [...this.recent, ...blocks].slice(-RECENT_BLOCKS)
    this.live = rows.slice(printed.length)
    this.cursor = { row, column }
    this.erasure = ''
    if (!output && printed.length + row === from.row && column === from.column) return ''
    moveTo(printed.length + row)
    return `${BEGIN_FRAME}${output}\x1b[${column + 1}G${cursor ? SHOW_CURSOR : ''}${END_FRAME}`
  }

  /**
   * The terminal has broken our rows at its new edge. The next frame erases the blocks that are still wholly in
   * sight and lays them out again. What has scrolled away, and what the shell wrote before us, is left alone.
   */
  resize(width: number, height: number): void {
    this.height = height
    if (width === this.width && this.live.length <= height) return
    this.width = width
    const heightOf = (rows: readonly string[]): number =>
      rows.reduce((sum, row) => sum + Math.max(1, Math.ceil(visibleWidth(row.trimEnd()) / width)), 0)
    let distance = heightOf(this.live.slice(0, this.cursor.row)) + Math.floor(this.cursor.column / width)
    let room = height - heightOf(this.live)
    for (let block = this.recent.at(-1); block && heightOf(block.rows) <= room; block = this.recent.at(-1)) {
      distance += heightOf(block.rows)
      room -= heightOf(block.rows)
      this.unprinted.unshift(block)
      this.recent.pop()
    }
    this.unprinted = this.unprinted.map(({ at }) => ({ rows: at(width), at }))
    // From the second column, because tmux takes erasing from the top left corner for a clear and keeps a copy.
    this.erasure += `${up(distance)}\x1b[2G${ERASE_BELOW}\r${ERASE_ROW}`
    this.live = []
    this.cursor = { row: 0, column: 0 }
  }

  /** For when something else has drawn on the terminal: the next frame begins wherever the cursor is. */
  forget(): void {
    this.recent = []
    this.live = []
    this.cursor = { row: 0, column: 0 }
  }
}

/** As an answer grows, the prompt beneath it is moved down by the terminal instead of being written again. */
function slideBetween(
  before: readonly string[],
  rows: readonly string[],
  height: number,
): { from: number; by: number } | undefined {
  const by = rows.length - before.length
  const from = before.findLastIndex((row, index) => row !== rows[index + by]) + 1
  return by > 0 && from < before.length && rows.length - from <= height ? { from, by } : undefined
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : ''
}

function cursorIn(rows: readonly string[]): { row: number; column: number } | undefined {
  const row = rows.findIndex((each) => each.includes(CURSOR_MARKER))
  return row < 0 ? undefined : { row, column: visibleWidth(rows[row]?.split(CURSOR_MARKER)[0] ?? '') }
}

/** The last line of defence: whatever a row holds, only colours reach the terminal, and they end with the row. */
function finish(row: string): string {
  const bare = row.replace(CURSOR_MARKER, '').replace(FAKE_CURSOR_START, '').replace(FAKE_CURSOR_END, '')
  const safe = bare.replace(COLOUR_OR_CONTROL, '$1').trimEnd()
  return safe.includes('\x1b') ? `${safe}\x1b[0m` : safe
}
