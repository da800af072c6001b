// Owns the terminal: takes it over, decides when to draw, and hands it back.
import { isKeyRelease } from '@earendil-works/pi-tui/dist/keys.js'
import { ProcessTerminal } from '@earendil-works/pi-tui/dist/terminal.js'
import { parseOscColorResponse } from '@earendil-works/pi-tui/dist/terminal-colors.js'
import { type Block, Canvas, SHOW_CURSOR } from './canvas.ts'
import { oneLine } from './layout.ts'
import { learnBackground } from './style.ts'

export type View = (width: number, height: number) => string[]

/** For what the agent does. Keys are drawn at once. */
export const FRAME_MS = 100
/** While a window's edge is dragged, any frame would be for a size that has passed. */
const RESIZE_PAUSE_MS = 60
const CLEAR = '\x1b[H\x1b[2J'
const ENTER_ALTERNATE = '\x1b[?1049h\x1b[H'
const LEAVE_ALTERNATE = '\x1b[?1049l'
const SAVE_TITLE = '\x1b[22;0t'
const RESTORE_TITLE = '\x1b[23;0t'
const ASK_BACKGROUND = '\x1b]11;?\x07'

export class Screen {
  readonly terminal = new ProcessTerminal()
  view: View = () => []
  onKey: (key: string) => void = () => {}
  private readonly canvas = new Canvas(this.terminal.columns)
  private cover?: { view: View; canvas: Canvas }
  private timer?: NodeJS.Timeout
  private resizing?: NodeJS.Timeout
  private isDue = false
  private isActive = false
  private drawnAt = 0
  private title = ''

  start(): void {
    this.isActive = true
    this.terminal.start(
      (input) => this.receive(input),
      () => this.awaitSize(),
    )
    this.terminal.write(SAVE_TITLE + ASK_BACKGROUND)
    this.draw()
  }

  /** Hands the terminal back as it was found, with the live rows gone. Safe to call again. */
  stop(): void {
    if (!this.isActive) return
    this.uncover()
    this.isActive = false
    this.terminal.write(this.canvas.frame([]) + SHOW_CURSOR + RESTORE_TITLE)
    this.terminal.stop()
    this.canvas.forget()
    this.title = ''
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

  print(block: Block): void {
    this.canvas.print(block)
    this.update()
  }

  /** For an address or a command. Only the terminal breaks the line, so that it can be clicked and copied. */
  printUnbroken(text: string): void {
    this.signal(`${this.canvas.frame([])}${oneLine(text)}\r\n`)
    this.canvas.forget()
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
    if (!this.isActive || title === this.title) return
    this.terminal.setTitle(title)
    this.title = title
  }

  /** A sequence that draws nothing, such as a notification. The caller vouches for it. */
  signal(sequence: string): void {
    if (this.isActive) this.terminal.write(sequence)
  }

  /** Leaves the scrollback alone. */
  clear(): void {
    if (!this.isActive || this.cover) return
    this.terminal.write(this.canvas.frame([]) + CLEAR)
    this.canvas.forget()
  }

  /** Shows a view on the alternate screen until `uncover`. */
  coverWith(view: View): void {
    this.cover = { view, canvas: new Canvas(this.terminal.columns) }
    this.terminal.write(ENTER_ALTERNATE)
  }

  uncover(): void {
    if (this.cover) this.terminal.write(LEAVE_ALTERNATE)
    this.cover = undefined
  }

  private receive(input: string): void {
    const answer = parseOscColorResponse(input)
    if (answer) learnBackground(answer.rgb)
    else if (!isKeyRelease(input)) this.onKey(input)
  }

  private awaitSize(): void {
    clearTimeout(this.resizing)
    this.resizing = setTimeout(() => {
      this.resizing = undefined
      if (this.cover) this.terminal.write(CLEAR)
      this.cover?.canvas.forget()
      this.draw()
    }, RESIZE_PAUSE_MS)
  }

  private draw(): void {
    clearTimeout(this.timer)
    this.timer = undefined
    this.isDue = false
    if (!this.isActive || this.resizing) return
    const { columns, rows } = this.terminal
    const { view, canvas } = this.cover ?? { view: this.view, canvas: this.canvas }
    canvas.resize(columns, rows)
    // A live row that scrolled away could never be corrected.
    const frame = canvas.frame(view(columns, rows).slice(-rows))
    if (frame) this.terminal.write(frame)
    this.drawnAt = performance.now()
  }
}
