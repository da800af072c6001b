// Owns the terminal. What is finished is printed once and becomes its scrollback. Only the live rows below that are
// ever drawn again, and of those only the ones that changed, so a frame costs the same after any number of turns.
import { isKeyRelease } from '@earendil-works/pi-tui/dist/keys.js'
import { ProcessTerminal } from '@earendil-works/pi-tui/dist/terminal.js'
import { CURSOR_MARKER, FAKE_CURSOR_END, FAKE_CURSOR_START } from '@earendil-works/pi-tui/dist/tui.js'
import { visibleWidth } from '@earendil-works/pi-tui/dist/utils.js'

export type View = (width: number, height: number) => string[]

const FRAME_MS = 33
/** Shown at once, with the cursor hidden, and with no wrapping in case the terminal measures a character otherwise. */
const BEGIN_FRAME = '\x1b[?2026h\x1b[?25l\x1b[?7l'
const END_FRAME = '\x1b[?7h\x1b[?2026l'
const SHOW_CURSOR = '\x1b[?25h'
const ERASE_ROW = '\x1b[2K'
const ERASE_BELOW = '\x1b[J'
const CLEAR = '\x1b[H\x1b[2J'
const ENTER_ALTERNATE = '\x1b[?1049h\x1b[H'
const LEAVE_ALTERNATE = '\x1b[?1049l'
const SAVE_TITLE = '\x1b[22;0t'
const RESTORE_TITLE = '\x1b[23;0t'
// biome-ignore lint/suspicious/noControlCharactersInRegex: it tells our own colours from every other control
const COLOUR_OR_CONTROL = /(\x1b\[[\d;:]*m)|\p{Cc}/gu

/** The rows that may still be redrawn, and where the cursor stands among them. */
interface Drawn {
  rows: string[]
  row: number
  column: number
}

const NOTHING: Drawn = { rows: [], row: 0, column: 0 }

export class Screen {
  readonly terminal = new ProcessTerminal()
  view: View = () => []
  onKey: (key: string) => void = () => {}
  private drawn = NOTHING
  private unprinted: string[] = []
  private cover?: { view: View; beneath: Drawn; width: number }
  private width = this.terminal.columns
  private timer?: NodeJS.Timeout
  private isDue = false
  private isActive = false
  private drawnAt = 0
  private title = ''

  start(): void {
    this.isActive = true
    this.terminal.start(
      (key) => isKeyRelease(key) || this.onKey(key),
      () => {
        this.adjustToSize()
        this.draw()
      },
    )
    this.terminal.write(SAVE_TITLE)
    this.draw()
  }

  /** Hands the terminal back as it was found, with the live rows gone. Safe to call again. */
  stop(): void {
    if (!this.isActive) return
    this.uncover()
    this.paint([])
    this.isActive = false
    this.terminal.write(SHOW_CURSOR + RESTORE_TITLE)
    this.terminal.stop()
  }

  /** Lends the terminal to another program. */
  async release<T>(use: () => Promise<T>): Promise<T> {
    this.stop()
    try {
      return await use()
    } finally {
      this.start()
    }
  }

  print(rows: readonly string[]): void {
    for (const row of rows) this.unprinted.push(row)
    this.update()
  }

  /** Draws soon, and no more often than the eye can follow. */
  update(): void {
    this.timer ??= setTimeout(() => this.draw(), Math.max(0, this.drawnAt + FRAME_MS - performance.now()))
  }

  /** Draws once the keys at hand are dealt with. The name is the one that the editor calls. */
  requestRender(): void {
    if (!this.isDue) setImmediate(() => this.draw())
    this.isDue = true
  }

  setTitle(title: string): void {
    if (this.isActive && title !== this.title) this.terminal.setTitle(title)
    this.title = title
  }

  /** A sequence that draws nothing, such as a notification. The caller vouches for it. */
  signal(sequence: string): void {
    if (this.isActive) this.terminal.write(sequence)
  }

  /** Leaves the scrollback alone. */
  clear(): void {
    this.draw()
    this.terminal.write(CLEAR)
    this.drawn = NOTHING
  }

  /** Shows a view on the alternate screen until `uncover`. */
  coverWith(view: View): void {
    this.draw()
    this.cover = { view, beneath: this.drawn, width: this.width }
    this.drawn = NOTHING
    this.terminal.write(ENTER_ALTERNATE)
    this.requestRender()
  }

  uncover(): void {
    if (!this.cover) return
    this.terminal.write(LEAVE_ALTERNATE)
    this.drawn = this.cover.beneath
    if (this.cover.width !== this.width) this.eraseRewrapped()
    this.cover = undefined
    this.requestRender()
  }

  private draw(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.isDue = false
    if (!this.isActive) return
    const { columns, rows } = this.terminal
    if (columns !== this.width) this.adjustToSize()
    // A live row that scrolled away could never be corrected.
    this.paint((this.cover?.view ?? this.view)(columns, rows).slice(-rows))
    this.drawnAt = performance.now()
  }

  private paint(live: readonly string[]): void {
    const printed = this.cover ? [] : this.unprinted.splice(0)
    const before = this.drawn
    const rows = [...printed, ...live].map(finish)
    let at = before.row
    let output = ''
    const moveTo = (row: number): void => {
      // Only a line feed can make a new row at the bottom of the screen.
      output += row < at ? `\x1b[${at - row}A\r` : `\r${'\n'.repeat(row - at)}`
      at = row
    }
    for (let index = 0; index < Math.max(rows.length, before.rows.length); index++) {
      if (rows[index] === before.rows[index]) continue
      moveTo(index)
      output += index < rows.length ? ERASE_ROW + rows[index] : ERASE_BELOW
      if (index >= rows.length) break
    }
    const cursor = cursorIn(live)
    const { row, column } = cursor ?? { row: Math.max(0, live.length - 1), column: 0 }
    this.drawn = { rows: rows.slice(printed.length), row, column }
    if (!output && row === before.row && column === before.column) return
    moveTo(printed.length + row)
    this.terminal.write(`${BEGIN_FRAME}${output}\x1b[${column + 1}G${cursor ? SHOW_CURSOR : ''}${END_FRAME}`)
  }

  private adjustToSize(): void {
    const isRewrapped = this.terminal.columns !== this.width
    this.width = this.terminal.columns
    if (this.cover) {
      this.terminal.write(CLEAR)
      this.drawn = NOTHING
    } else if (isRewrapped || this.drawn.rows.length > this.terminal.rows) {
      this.eraseRewrapped()
    }
  }

  /** The terminal has wrapped the live rows to its new width, so their top is further from the cursor than it was. */
  private eraseRewrapped(): void {
    const { rows, row, column } = this.drawn
    const heights = rows.slice(0, row).map((each) => Math.max(1, Math.ceil(visibleWidth(each) / this.width)))
    const up = heights.reduce((sum, height) => sum + height, Math.floor(column / this.width))
    this.terminal.write(`${up > 0 ? `\x1b[${up}A` : ''}\r${ERASE_BELOW}`)
    this.drawn = NOTHING
  }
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
