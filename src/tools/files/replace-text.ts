// Finds and replaces text among a file's bytes. Strings here are latin1, a character to a byte, so that
// bytes which are not UTF-8 come through unchanged.
import { commonEnds } from './common-ends.ts'

export interface Matches {
  /** False also for matches that overlap, since they make an edit ambiguous too. */
  unique: boolean
  /** How many matches there are that do not overlap. */
  count: number
  replaceWith(newText: string): Buffer
}

/** A plain line end in `oldText` matches either kind. Text that spells out a carriage return is taken literally. */
export function findText(file: Buffer, oldText: string): Matches {
  const literal = oldText.includes('\r') || !file.includes('\r\n')
  const raw = literal ? '' : file.toString('latin1')
  const haystack = literal ? file : Buffer.from(raw.replaceAll('\r\n', '\n'), 'latin1')
  const needle = Buffer.from(oldText)
  const starts: number[] = []
  for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + needle.length)) starts.push(at)
  return {
    unique: starts.length === 1 && !haystack.includes(needle, (starts[0] ?? 0) + 1),
    count: starts.length,
    replaceWith: (newText) =>
      literal
        ? replaceAt(file, starts, needle.length, Buffer.from(newText))
        : Buffer.from(splice(raw, starts, asBytes(oldText), asBytes(newText).replaceAll('\r\n', '\n')), 'latin1'),
  }
}

function replaceAt(file: Buffer, starts: readonly number[], length: number, replacement: Buffer): Buffer {
  const replaced = Buffer.allocUnsafe(file.length + starts.length * (replacement.length - length))
  let read = 0
  let written = 0
  for (const start of starts) {
    written += file.copy(replaced, written, read, start)
    written += replacement.copy(replaced, written)
    read = start + length
  }
  file.copy(replaced, written, read)
  return replaced
}

function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1')
}

/** Only the part of a match that differs is rewritten, so lines quoted as context keep their own line ends. */
function splice(raw: string, starts: readonly number[], needle: string, replacement: string): string {
  const { head, tail } = commonEnds(needle, replacement)
  const withLf = replacement.slice(head, replacement.length - tail)
  const withCrlf = withLf.replaceAll('\n', '\r\n')

  const cursor = new LineCursor(raw)
  const parts: string[] = []
  let copied = 0
  for (const start of starts) {
    parts.push(raw.slice(copied, cursor.advanceTo(start + head)), cursor.isOnCrlfLine() ? withCrlf : withLf)
    copied = cursor.advanceTo(start + needle.length - tail)
  }
  return parts.join('') + raw.slice(copied)
}

/** Turns offsets in the text with plain line ends into offsets in the raw text, in one forward pass. */
class LineCursor {
  private dropped = 0
  private lineEnd: number
  private previousWasCrlf = false

  constructor(private readonly raw: string) {
    this.lineEnd = raw.indexOf('\n')
  }

  advanceTo(offset: number): number {
    while (this.lineEnd !== -1 && this.lineEnd - Number(this.isOnCrlfLine()) < offset + this.dropped) {
      this.previousWasCrlf = this.isOnCrlfLine()
      this.dropped += Number(this.previousWasCrlf)
      this.lineEnd = this.raw.indexOf('\n', this.lineEnd + 1)
    }
    return offset + this.dropped
  }

  /** A last line with no end of its own follows the line before. */
  isOnCrlfLine(): boolean {
    return this.lineEnd === -1 ? this.previousWasCrlf : this.raw[this.lineEnd - 1] === '\r'
  }
}
