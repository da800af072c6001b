import type { ParseError } from 'jsonc-parser'
import { blankByteOrderMark, jsonc } from './json-edit.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from './nesting.ts'

export type JsonReading = { value: unknown } | { line: number; cause: string }

const TOO_DEEP = { line: 1, cause: NESTED_TOO_DEEPLY }

/** Reads JSON with comments, trailing commas and a byte order mark. A file with no value in it counts as `{}`. */
export function parseJsonc(text: string): JsonReading {
  try {
    return parseOrOverflow(text)
  } catch (error) {
    if (error instanceof RangeError) return TOO_DEEP
    throw error
  }
}

function parseOrOverflow(text: string): JsonReading {
  const errors: ParseError[] = []
  const options = { allowTrailingComma: true, allowEmptyContent: true }
  const value: unknown = jsonc().parse(blankByteOrderMark(text), errors, options)
  if (isTooDeep(value)) return TOO_DEEP
  const [first] = errors
  if (!first) return { value: value === undefined ? {} : value }
  const cause = jsonc()
    .printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
  return { line: lineAt(text, first.offset), cause: cause.toLowerCase() }
}

export function repeatedKeys(text: string): { key: string; line: number }[] {
  const found: { key: string; line: number }[] = []
  const open: Set<string>[] = []
  jsonc().visit(blankByteOrderMark(text), {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty: (key, _offset, _length, line) => {
      if (open.at(-1)?.has(key)) found.push({ key, line: line + 1 })
      open.at(-1)?.add(key)
    },
  })
  return found
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}
