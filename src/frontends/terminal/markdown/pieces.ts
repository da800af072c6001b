// Cuts streaming Markdown into pieces whose look no later text can change, so that each can be printed for good.

export interface Piece {
  text: string
  /** Present for the inside of a fence. `before` is its earlier pieces. */
  code?: { language: string; before: string }
  isFirst: boolean
  /** Whether it carries on the block of the piece before it. */
  joins: boolean
}

interface Fence {
  mark: string
  language: string
  before: string
}

/** A longer block is cut, so that it flows into the scrollback instead of filling the screen. */
const MAX_LINES = 8
/** Highlighting a piece reads the code before it again, up to this much. */
const MAX_CONTEXT = 20_000
/** Past this much, it starts afresh at the next declaration, where a comment or a string is unlikely to be open. */
const AMPLE_CONTEXT = 1500
const MAX_SHOWN = { lines: 60, characters: 10_000 }
const OPENING_FENCE = /^(`{3,}(?!.*`)|~{3,})\s*(\S*)/
const LIST_ITEM = /^([-*+]|\d+[.)])\s/
const HEADING_UNDERLINE = /^(=+|-+)\s*$/

export class Pieces {
  private lines: string[] = []
  private partial = ''
  private fence?: Fence
  private isFirst = true
  private joins = false

  constructor(private readonly onPiece: (piece: Piece) => void) {}

  add(text: string): void {
    const lines = text.split('\n')
    lines[0] = this.partial + lines[0]
    this.partial = lines.pop() ?? ''
    for (const line of lines.map((each) => each.replace(/\r$/, ''))) {
      if (this.fence) this.addCode(line, this.fence)
      else this.addProse(line)
    }
  }

  /** Hands over what is left, and is then ready for another answer. */
  end(): void {
    if (this.partial) this.add('\n')
    this.settle(false)
    this.fence = undefined
    this.isFirst = true
  }

  /** What may still change. A line that could yet become a fence is held back. */
  get unsettled(): Piece | undefined {
    const { lines, partial } = this
    // Only the end of a long block is in sight. A table needs its two first lines to be one.
    const shown = lines.length > MAX_SHOWN.lines ? [...lines.slice(0, 2), ...lines.slice(2 - MAX_SHOWN.lines)] : lines
    return this.pieceOf(/^(`*$|~*$|```|~~~)/.test(partial) ? shown : [...shown, partial.slice(-MAX_SHOWN.characters)])
  }

  private addProse(line: string): void {
    const [, mark, language = ''] = OPENING_FENCE.exec(line) ?? []
    if (mark) {
      this.settle(false)
      this.fence = { mark, language, before: '' }
      return
    }
    if (/^\S/.test(line)) {
      if (this.lines.at(-1)?.trim() === '') this.settle(false)
      else if (this.lines.length >= MAX_LINES && this.mayCutBefore(line)) this.settle(true)
    }
    this.lines.push(line)
  }

  private addCode(line: string, fence: Fence): void {
    if (line.trim().startsWith(fence.mark) && /^ {0,3}(`+|~+)\s*$/.test(line)) {
      this.settle(false)
      this.fence = undefined
      return
    }
    const startsAfresh = fence.before.length > AMPLE_CONTEXT && this.lines.at(-1) === '' && /^\S/.test(line)
    if (startsAfresh || this.lines.length >= MAX_LINES) this.settle(true)
    if (startsAfresh) fence.before = ''
    this.lines.push(line)
  }

  /** A table's columns depend on all of its rows. */
  private mayCutBefore(line: string): boolean {
    return LIST_ITEM.test(line) || !(line.includes('|') || HEADING_UNDERLINE.test(line))
  }

  private settle(isContinued: boolean): void {
    const piece = this.pieceOf(this.lines)
    this.lines = []
    this.joins = isContinued && piece !== undefined
    if (!piece) return
    const { fence } = this
    if (fence) fence.before = `${fence.before.length > MAX_CONTEXT ? '' : fence.before}${piece.text}\n`
    this.isFirst = false
    this.onPiece(piece)
  }

  private pieceOf(lines: readonly string[]): Piece | undefined {
    const { fence, isFirst, joins } = this
    const text = fence ? lines.join('\n') : lines.join('\n').replace(/^\n+/, '').trimEnd()
    if (fence ? lines.length === 0 : text === '') return undefined
    return { text, code: fence && { language: fence.language, before: fence.before }, isFirst, joins }
  }
}

export function piecesOf(text: string): Piece[] {
  const all: Piece[] = []
  const pieces = new Pieces((piece) => all.push(piece))
  pieces.add(text)
  pieces.end()
  return all
}
