// JSON values that know where they stand in their file. Lines are worked out only when someone asks.
import type { Node } from 'jsonc-parser'
import { isObject, parseJson } from '../../base/schema.ts'
import { type JsonPath, jsonc, jsonNode } from '../../store/json-edit.ts'
import { lineAt, parseJsonc, repeatedKeys } from '../../store/json-syntax.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../../store/nesting.ts'
import type { JsonPart, Origin, Problem } from '../types.ts'
import { readText } from './files.ts'

/** Larger files, such as `~/.claude.json`, are written by programs and not searched for repeated keys. */
const MAX_HAND_WRITTEN = 50_000

/** `undefined` for a file that is missing, and, with a problem of that severity, for one that is broken. */
export function readJsonPart(
  file: string,
  problems: Problem[],
  severity: Problem['severity'] = 'error',
): JsonPart | undefined {
  const text = readText(file, problems, severity)
  return text === undefined ? undefined : parseJsonPart(text, file, problems, severity)
}

export function parseJsonPart(
  text: string,
  file: string,
  problems: Problem[],
  severity: Problem['severity'],
): JsonPart | undefined {
  const strict = parseJson(text)
  const reading = strict === undefined ? parseJsonc(text) : { value: strict }
  if ('cause' in reading) {
    problems.push({ severity, file, line: reading.line, message: `Not valid JSON: ${reading.cause}.` })
    return undefined
  }
  if (isTooDeep(reading.value)) {
    problems.push({ severity, file, message: `The JSON is ${NESTED_TOO_DEEPLY}.` })
    return undefined
  }
  if (strict === undefined && text.trim()) problems.push(looseSyntaxNote(text, file))
  const mayRepeat = text.length < MAX_HAND_WRITTEN && keyCount(text) > keyCount(JSON.stringify(reading.value))
  if (mayRepeat) problems.push(...repeatedKeys(text).map((repeat) => repeatedKeyProblem(repeat, file)))
  let root: Node | undefined
  const lineOf = (path: JsonPath): number | undefined => {
    root ??= jsonNode(text, [])
    const node = root && jsonc().findNodeAtLocation(root, [...path])
    if (!node) return path.length > 0 ? lineOf(path.slice(0, -1)) : undefined
    return lineAt(text, (node.parent?.type === 'property' ? node.parent : node).offset)
  }
  return { file, value: reading.value, path: [], lineOf }
}

/** For a value that stands in no JSON file, such as a flag's or one in frontmatter. */
export function valuePart(value: unknown, file: string, lineOf: JsonPart['lineOf'] = () => undefined): JsonPart {
  return { file, value, path: [], lineOf }
}

export function childPart(part: JsonPart, ...keys: (string | number)[]): JsonPart {
  const value = keys.reduce(childOf, part.value)
  return { file: part.file, value, path: [...part.path, ...keys], lineOf: (path) => part.lineOf([...keys, ...path]) }
}

/** The members of an object. Anything else has none. */
export function memberParts(part: JsonPart): [name: string, part: JsonPart][] {
  return Object.keys(isObject(part.value) ? part.value : {}).map((key) => [key, childPart(part, key)])
}

/** The items of a list. A lone value counts as a list of one. */
export function itemParts(part: JsonPart): JsonPart[] {
  if (Array.isArray(part.value)) return part.value.map((_, index) => childPart(part, index))
  return part.value === undefined || part.value === null ? [] : [part]
}

export function originOf(part: JsonPart, { scope, plugin }: Pick<Origin, 'scope' | 'plugin'>): Origin {
  return {
    scope,
    file: part.file,
    get line() {
      return part.lineOf([])
    },
    ...(plugin && { plugin }),
  }
}

export function problemAt(
  part: JsonPart,
  severity: Problem['severity'],
  message: string,
  fix?: string,
  repair?: Problem['repair'],
): Problem {
  return {
    severity,
    file: part.file,
    get line() {
      return part.lineOf([])
    },
    message,
    fix,
    // These repairs edit JSON, so they cannot be applied to frontmatter or a flag.
    repair: part.file.endsWith('.json') ? repair : undefined,
  }
}

function childOf(parent: unknown, key: string | number): unknown {
  const isParent = typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key)
  return isParent ? (parent as Record<string | number, unknown>)[key] : undefined
}

function looseSyntaxNote(text: string, file: string): Problem {
  const note = { severity: 'note', file, line: 1 } as const
  const consequence = 'Reins reads the file, but Claude Code drops all of it.'
  const unmarked = (marked: string): string => marked.replace(/^\uFEFF/, '')
  return parseJson(unmarked(text)) === undefined
    ? { ...note, message: `The JSON has comments or trailing commas. ${consequence}`, fix: 'Remove them.' }
    : { ...note, message: `The file has a byte order mark. ${consequence}`, fix: 'Remove it.', repair: unmarked }
}

function repeatedKeyProblem({ key, line }: { key: string; line: number }, file: string): Problem {
  const message = `"${key}" appears twice in one object, and only the last one counts.`
  return { severity: 'error', file, line, message, fix: 'Merge the two.' }
}

/** A quick count that may be too high but never too low. If parsing lowers it, a key may be repeated. */
function keyCount(text: string): number {
  return text.match(/"\s*[:/]/g)?.length ?? 0
}
