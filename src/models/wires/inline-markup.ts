// Sorts streamed text into thinking, prose and printed tool calls, for servers that leave all three in `content`.
import type { ToolSpec } from '../types.ts'
import { CALL_TAGS, type PrintedCall, printedCalls } from './printed-calls.ts'
import type { ReplyWriter } from './reply-writer.ts'

const THINK = '<think>'
const END_THINK = '</think>'
const FENCE = '```'
/** Untagged JSON is a call only when it is the whole reply. */
const FIRST_LINE_OPENERS = [...CALL_TAGS, '{', '[{', `${FENCE}json`]

export class InlineMarkup {
  private state: 'opening' | 'thinking' | 'prose' | 'calls' = 'opening'
  /** Not written yet, because it may be markup. */
  private held = ''
  private line = ''
  private isFirstLine = true
  private isInCode = false

  constructor(private readonly writer: ReplyWriter) {}

  add(text: string): void {
    if (this.state === 'prose') {
      for (const piece of text.split(/(?<=\n)/)) this.addProse(piece)
      return
    }
    this.held += text
    if (this.state === 'opening') this.readOpening()
    if (this.state === 'thinking') this.readThinking()
  }

  /** Writes out what was held back, unless it turns out to be calls to these tools. */
  end(tools: readonly ToolSpec[]): PrintedCall[] {
    const calls = this.state === 'calls' ? printedCalls(this.held, tools) : []
    if (this.state === 'thinking') this.writer.thinking(this.held)
    else if (calls.length === 0) this.writer.text(this.held)
    return calls
  }

  private readOpening(): void {
    const text = this.held.trimStart()
    if (text.startsWith(THINK)) {
      this.held = text.slice(THINK.length)
      this.state = 'thinking'
    } else if (!THINK.startsWith(text)) this.startProse(this.held)
  }

  private readThinking(): void {
    const end = this.held.indexOf(END_THINK)
    const tag = end < 0 ? this.held.lastIndexOf('<') : end
    const length = end >= 0 || (tag >= 0 && END_THINK.startsWith(this.held.slice(tag))) ? tag : this.held.length
    this.writer.thinking(this.held.slice(0, length))
    this.held = this.held.slice(length)
    if (end >= 0) this.startProse(this.held.slice(END_THINK.length))
  }

  private startProse(text: string): void {
    this.state = 'prose'
    this.held = ''
    this.add(text)
  }

  /** A call starts its line and stands outside code, so that prose about a call is not taken for one. */
  private addProse(piece: string): void {
    this.held += piece
    if (this.state === 'calls') return
    this.line += piece
    const start = this.line.trimStart()
    const openers = this.isFirstLine ? FIRST_LINE_OPENERS : CALL_TAGS
    if (!this.isInCode && openers.some((opener) => start.startsWith(opener))) this.state = 'calls'
    else if (!openers.some((opener) => opener.startsWith(start))) {
      this.writer.text(this.isFirstLine ? this.held.replace(/^\n+(?=.)/, '') : this.held)
      this.held = ''
    }
    if (!piece.endsWith('\n')) return
    if (start.startsWith(FENCE)) this.isInCode = !this.isInCode
    this.isFirstLine &&= start === ''
    this.line = ''
  }
}
