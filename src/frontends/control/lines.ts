// One JSON value a line, in both directions.
import { UserError } from '../../base/errors.ts'
import { isObject } from '../../base/schema.ts'
import { headAndTail } from '../../base/text.ts'

const MAX_INPUT_LINE_MB = 64
const NEWLINE = 10

/** Fields that hold what tools printed or read. Only the host's copy is shortened, never the model's. */
const BULK = new Set(['content', 'tool_use_result', 'tool_response', 'stdout', 'stderr', 'output', 'summary'])
/** Fields that a host approves or sends back, and that are never shortened. */
const EXACT = new Set(['input', 'tool_input', 'arguments', 'structured_output', 'signature'])
const SHORTEST_CUT = 200
const CHARACTERS_PER_ITEM = 100

/** A line that is too long is skipped, and an error stands in its place. Unlike node:readline, it splits at \n alone. */
export async function* readLines(input: AsyncIterable<Buffer>): AsyncGenerator<string | UserError> {
  let pieces: Buffer[] = []
  let room = MAX_INPUT_LINE_MB * 1024 * 1024
  const take = (): string | UserError => {
    const line =
      room < 0
        ? new UserError(`It is longer than ${MAX_INPUT_LINE_MB} MB.`)
        : new TextDecoder().decode(Buffer.concat(pieces))
    pieces = []
    room = MAX_INPUT_LINE_MB * 1024 * 1024
    return line
  }
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start)
      const end = newline < 0 ? chunk.length : newline
      room -= end - start
      if (room >= 0) pieces.push(chunk.subarray(start, end))
      if (newline >= 0) yield take()
      start = end + 1
    }
  }
  yield take()
}

/** Shortens tools' output until the line fits, as far as that helps. */
export function lineOf(message: unknown, maxBytes: number | undefined): string {
  let line = JSON.stringify(message)
  if (maxBytes === undefined) return line
  for (let limit = maxBytes / 2; Buffer.byteLength(line) >= maxBytes && limit >= SHORTEST_CUT; limit /= 2)
    line = JSON.stringify(shortened(message, limit, false))
  return line
}

function shortened(value: unknown, limit: number, isBulk: boolean): unknown {
  if (typeof value === 'string') return isBulk ? headAndTail(value, limit) : value
  if (Array.isArray(value))
    return (isBulk ? value.slice(0, limit / CHARACTERS_PER_ITEM) : value).map((item) => shortened(item, limit, isBulk))
  if (!isObject(value)) return value
  if (isObject(value.source) && String(value.source.data).length > limit)
    return { type: 'text', text: `[The ${value.type} is too large for this stream.]` }
  const members = Object.entries(value).map(([key, member]) => {
    // In a hook_callback, `input` is the whole event, which may hold a tool's output.
    const isExact = EXACT.has(key) && value.subtype !== 'hook_callback'
    return [key, isExact ? member : shortened(member, limit, isBulk || BULK.has(key))]
  })
  return Object.fromEntries(members)
}
