// Reads a JSONL file a piece at a time, so that only what the caller keeps takes memory.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { isObject, type JsonObject, parseJson } from '../base/schema.ts'
import { isTooDeep } from './nesting.ts'

const PIECE_BYTES = 256 * 1024
const NEWLINE = 10
/** Room for the deepest input that is accepted, inside its entry. */
const MAX_LINE_LEVELS = 500

/** A line that is not a whole object, as a crash or the range may leave it, is passed over. */
export function forEachLine(
  path: string,
  { start, end = Infinity }: { start: number; end?: number },
  use: (line: JsonObject) => void,
): void {
  const take = (text: string): void => {
    const line = parseJson(text)
    const mayBeDeep = text.length > 2 * MAX_LINE_LEVELS
    if (isObject(line) && !(mayBeDeep && isTooDeep(line, MAX_LINE_LEVELS))) use(line)
  }
  withFile(path, (descriptor) => {
    let buffer = Buffer.allocUnsafe(PIECE_BYTES)
    for (let position = start; ; ) {
      const length = readSync(descriptor, buffer, 0, Math.min(buffer.length, end - position), position)
      const piece = buffer.subarray(0, length)
      let from = 0
      for (let to = piece.indexOf(NEWLINE); to !== -1; to = piece.indexOf(NEWLINE, from)) {
        take(piece.toString('utf8', from, to))
        from = to + 1
      }
      if (length < buffer.length) return take(piece.toString('utf8', from))
      if (from === 0) buffer = Buffer.allocUnsafe(2 * buffer.length)
      position += from
    }
  })
}

/** Where a text last stands in the file, looking no further back than the byte `floor`. */
export function lastOffsetOf(path: string, text: string, floor: number): number | undefined {
  const needle = Buffer.from(text)
  const buffer = Buffer.allocUnsafe(PIECE_BYTES + needle.length)
  return withFile(path, (descriptor) => {
    for (let end = fstatSync(descriptor).size; end > floor; end -= PIECE_BYTES) {
      const start = Math.max(floor, end - PIECE_BYTES)
      const at = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start)).lastIndexOf(needle)
      if (at !== -1) return start + at
    }
    return undefined
  })
}

function withFile<Result>(path: string, use: (descriptor: number) => Result): Result {
  const descriptor = openSync(path, 'r')
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}
