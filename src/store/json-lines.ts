// Reads a JSONL file a piece at a time, so that only what the caller keeps takes memory.
import { closeSync, openSync, readSync } from 'node:fs'
import { isObject, type JsonObject, parseJson } from '../base/schema.ts'
import { isTooDeep } from './nesting.ts'

const PIECE_BYTES = 256 * 1024
const NEWLINE = 10
/** Room for the deepest input that is accepted, inside its entry. */
const MAX_LINE_LEVELS = 500

/** A line that is not a whole object, as a crash or the range may leave it, is passed over. */
export function forEachLine(path: string, use: (line: JsonObject) => void, start = 0, end = Infinity): void {
  const take = (text: string): void => {
    const line = parseJson(text)
    const mayBeDeep = text.length > 2 * MAX_LINE_LEVELS
    if (isObject(line) && !(mayBeDeep && isTooDeep(line, MAX_LINE_LEVELS))) use(line)
  }
  const descriptor = openSync(path, 'r')
  try {
    let buffer = Buffer.allocUnsafe(PIECE_BYTES)
    for (let position = start; ; ) {
      const length = readSync(descriptor, buffer, 0, Math.min(buffer.length, end - position), position)
      const piece = buffer.subarray(0, length)
      let from = 0
      for (let to = piece.indexOf(NEWLINE); to !== -1; to = piece.indexOf(NEWLINE, from)) {
        take(piece.toString('utf8', from, to))
        from = to + 1
      }
      if (length < buffer.length) return void take(piece.toString('utf8', from))
      if (from === 0) buffer = Buffer.allocUnsafe(2 * buffer.length)
      position += from
    }
  } finally {
    closeSync(descriptor)
  }
}
