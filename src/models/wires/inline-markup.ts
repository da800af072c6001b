// Sorts streamed text into thinking, prose and printed tool calls, for servers that leave all three in `content`.
import type { ToolSpec } from '../types.ts'
import { type PrintedCall, printedCalls, startOfCalls } from './printed-calls.ts'
import type { ReplyWriter } from './reply-writer.ts'

const THINK = '<think>'
const END_THINK = '</think>'
/** A line that begins like this is held back until it is clear what it is. */
const MAYBE_MARKUP = /(?:^|\n)[ \t]*[<[{`]/
const LONGEST_OPENING = 24

export class InlineMarkup {
  private state: 'opening' | 'thinking' | 'prose' = 'opening'
  private held = ''
  private shown = ''

  constructor(private readonly writer: ReplyWriter) {}

  add(piece: string): void {
    this.held += piece
    if (this.state === 'opening') this.readOpening()
    if (this.state === 'thinking') this.readThinking()
    if (this.state === 'prose') this.readProse()
  }

  /** Writes out what was held back, unless it turns out to be calls to these tools. */
  end(tools: readonly ToolSpec[]): PrintedCall[] {
    if (this.state === 'thinking') {
      this.writer.thinking(this.held)
      return []
    }
    const text = this.shown + this.held
    const start = Math.max(startOfCalls(text) ?? text.length, this.shown.length)
    const calls = printedCalls(text.slice(start), tools)
    this.writer.text(text.slice(this.shown.length, calls.length > 0 ? start : undefined))
    return calls
  }

  private readOpening(): void {
    const text = this.held.trimStart()
    if (text.startsWith(THINK)) {
      this.held = text.slice(THINK.length)
      this.state = 'thinking'
    } else if (!THINK.startsWith(text)) this.state = 'prose'
  }

  private readThinking(): void {
    const end = this.held.indexOf(END_THINK)
    this.writer.thinking(this.take(end < 0 ? this.held.length - END_THINK.length : end))
    if (end < 0) return
    this.held = this.held.slice(END_THINK.length)
    this.state = 'prose'
  }

  private readProse(): void {
    if (!this.shown) this.held = this.held.replace(/^\s*\n/, '')
    const suspect = this.held.search(MAYBE_MARKUP)
    // White space is kept back too, as it may be the start of such a line.
    this.show(suspect < 0 ? this.held.trimEnd().length : suspect)
    if (suspect < 0 || this.held.length < LONGEST_OPENING) return
    if (startOfCalls(this.shown + this.held) === undefined) this.show(this.held.trimEnd().length - LONGEST_OPENING + 1)
  }

  private show(length: number): void {
    const text = this.take(length)
    this.shown += text
    this.writer.text(text)
  }

  private take(length: number): string {
    const text = this.held.slice(0, Math.max(0, length))
    this.held = this.held.slice(text.length)
    return text
  }
}
