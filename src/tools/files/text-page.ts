// Reads some lines of a file of any size, in bounded memory.
import { closeSync, openSync, readSync } from 'node:fs'
import { MIB, refuseUtf16, shownText } from './inspect.ts'
import { countLineEnds } from './line-ends.ts'

export interface PageRequest {
  /** From 1. */
  first: number
  limit?: number
  maxChars: number
}

export interface Page {
  lines: string[]
  /** In a very large file, only those up to the end of the page. */
  totalLines: number
  /** Whether the file goes on after the page. */
  more: boolean
  /** Whether `maxChars` ended the page. */
  full: boolean
  /** Whether a line was too long to show whole. */
  clipped: boolean
  /** The lines, with the line end that closes the file if the page reaches it. */
  text: string
}

const NEWLINE = 10
const MAX_LINE_CHARS = 20_000
const MAX_UTF8_BYTES = 4
const LINE_NUMBER_CHARS = 6
const MAX_COUNTED_BYTES = 32 * MIB

export async function readPage(path: string, size: number, request: PageRequest, signal: AbortSignal): Promise<Page> {
  const fd = openSync(path, 'r')
  try {
    const file = new Scanner(fd, size, signal)
    const start = file.read(0, 4096)
    refuseUtf16(path, start)
    if (start.includes(0)) throw new Error(`${path} is a binary file. Inspect it with a suitable program in Bash.`)

    const before = await file.skipLines(0, request.first - 1)
    const page = pageOf(file.read(before.position, request.maxChars * MAX_UTF8_BYTES), request)
    const rest = page.more || page.clipped
    const after = rest && size <= MAX_COUNTED_BYTES ? await file.skipLines(before.position, Infinity) : undefined
    return { ...page, totalLines: before.lines + (after?.lines ?? page.lines.length) }
  } finally {
    closeSync(fd)
  }
}

function pageOf(bytes: Buffer, { limit = Infinity, maxChars }: PageRequest): Omit<Page, 'totalLines'> {
  const all = shownText(bytes).split('\n')
  const isClosed = all.at(-1) === ''
  if (isClosed) all.pop()
  const maxLine = Math.min(MAX_LINE_CHARS, maxChars)
  const lines: string[] = []
  let room = maxChars
  let clipped = false
  for (const line of all) {
    room -= Math.min(line.length, maxLine) + LINE_NUMBER_CHARS
    if (lines.length === limit || (room < 0 && lines.length > 0)) break
    clipped ||= line.length > maxLine
    lines.push(line.length > maxLine ? `${line.slice(0, maxLine).toWellFormed()}… [rest of this line left out]` : line)
  }
  const more = lines.length < all.length || bytes.length === maxChars * MAX_UTF8_BYTES
  const text = lines.join('\n') + (isClosed && !more && lines.length > 0 ? '\n' : '')
  return { lines, text, more, full: more && lines.length < limit, clipped }
}

class Scanner {
  constructor(
    private readonly fd: number,
    private readonly size: number,
    private readonly signal: AbortSignal,
  ) {}

  read(position: number, maxBytes: number): Buffer {
    // Files under /proc have a size of 0, and content all the same.
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(maxBytes, (this.size || Infinity) - position)))
    return this.fill(buffer, position)
  }

  /** Moves past `wanted` lines, or to the end of the file. */
  async skipLines(from: number, wanted: number): Promise<{ position: number; lines: number }> {
    if (wanted === 0) return { position: from, lines: 0 }
    const buffer = Buffer.allocUnsafe(Math.min(MIB, this.size || MIB))
    let lines = 0
    let endsInNewline = true
    for (let position = from; ; ) {
      const chunk = this.fill(buffer, position)
      if (chunk.length === 0) return { position, lines: endsInNewline ? lines : lines + 1 }
      const { count, end } = countLineEnds(chunk, wanted - lines)
      lines += count
      if (lines === wanted) return { position: position + end, lines }
      position += chunk.length
      endsInNewline = chunk.at(-1) === NEWLINE
      await new Promise(setImmediate)
      this.signal.throwIfAborted()
    }
  }

  private fill(buffer: Buffer, position: number): Buffer {
    let length = 0
    while (length < buffer.length) {
      const read = readSync(this.fd, buffer, length, buffer.length - length, position + length)
      if (read === 0) break
      length += read
    }
    return buffer.subarray(0, length)
  }
}
