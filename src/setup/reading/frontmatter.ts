// Frontmatter as people write it. Plain fields are read directly, the rest by the YAML library, and what is not
// valid YAML (`description: Use when: …`, `paths: **/*.ts`) is taken as the text that it was meant to be.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { Problem } from '../types.ts'

export interface Frontmatter {
  fields: JsonObject
  body: string
  lineOf(key: string): number | undefined
}

/** One top-level key, with the lines that belong to it. */
interface Entry {
  key: string
  line: number
  /** What follows the colon. */
  head: string
  rest: string[]
}

type YamlReading = { value: unknown } | { cause: string; lineOffset: number }

/** Aliases of aliases multiply, so a few lines could otherwise fill the memory. */
const MAX_ALIASES = 20
const OPENING = /^((?:[ \t]*(?:<!--(?:(?!-->)[\s\S])*-->[ \t]*|#.*)?\r?\n){0,8})---[ \t]*\r?\n/
const CLOSING = /^---[ \t]*(?:\r?\n|$)/m
const KEY_LINE = /^([A-Za-z_][\w-]*)[ \t]*:(.*)$/
/** Text that YAML reads as itself: it begins with a letter and holds no comment or mapping. */
const PLAIN_TEXT = /^(?!(?:true|false|null)$)[a-z](?:[^:#\t]|:(?=\S)|(?<=\S)#)*$/i
const COMMA_OUTSIDE_BRACES = /,(?![^{]*\})/
const QUOTED_TEXT = /^(?:"([^"\\]*)"|'([^']*)')$/

export function parseFrontmatter(source: string, file: string, problems: Problem[]): Frontmatter {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const none = { fields: {}, body: text, lineOf: () => undefined }
  const [opening, preamble] = OPENING.exec(text) ?? []
  if (opening === undefined) return none
  const inner = text.slice(opening.length)
  const firstLine = opening.split('\n').length
  const closing = CLOSING.exec(inner)
  // Without a key after it, such a line is a horizontal rule.
  if ((preamble || !closing) && !/^[a-z][\w-]*:/.test(inner)) return none
  if (!closing) {
    const message = 'The frontmatter is never closed, so none of its fields apply.'
    problems.push({ severity: 'error', file, line: firstLine - 1, message, fix: 'End it with a line "---".' })
    return none
  }
  if (preamble) problems.push(preambleNote(file))
  const block = inner.slice(0, closing.index)
  const entries = entriesIn(block, firstLine)
  return {
    fields: plainFields(entries) ?? yamlFields(block) ?? lenientFields(entries, file, problems),
    body: inner.slice(closing.index + closing[0].length),
    lineOf: (key) => entries.findLast((entry) => entry.key === key)?.line,
  }
}

/** The globs of a `paths` field. `undefined` when they leave out no file. */
export function globsIn(paths: unknown): string[] | undefined {
  const entries = typeof paths === 'string' ? paths.split(COMMA_OUTSIDE_BRACES) : Array.isArray(paths) ? paths : []
  const globs = entries.map((entry) => String(entry).replace(/^[\s"']+|[\s"']+$/g, '')).filter(Boolean)
  return globs.length === 0 || globs.every((glob) => glob === '**') ? undefined : globs
}

function entriesIn(block: string, firstLine: number): Entry[] {
  const entries: Entry[] = []
  for (const [index, text] of block.split('\n').entries()) {
    const [, key, head = ''] = KEY_LINE.exec(text) ?? KEY_LINE.exec(entries.length ? '' : text.trimStart()) ?? []
    if (key) entries.push({ key, line: firstLine + index, head: head.trim(), rest: [] })
    else entries.at(-1)?.rest.push(text)
  }
  return entries
}

function plainFields(entries: Entry[]): JsonObject | undefined {
  const fields: JsonObject = {}
  for (const { key, head, rest } of entries) {
    const value = rest.some(Boolean) || key in fields ? undefined : plainValue(head)
    if (value === undefined) return undefined
    fields[key] = value
  }
  return entries.length > 0 ? fields : undefined
}

function plainValue(text: string): string | boolean | undefined {
  if (text === 'true' || text === 'false') return text === 'true'
  if (PLAIN_TEXT.test(text)) return text
  const quoted = QUOTED_TEXT.exec(text)
  return quoted?.[1] ?? quoted?.[2]
}

function yamlFields(block: string): JsonObject | undefined {
  const reading = readYaml(block)
  return 'value' in reading && isObject(reading.value) ? reading.value : undefined
}

/** Each field on its own, so that a fault in one costs no other. */
function lenientFields(entries: Entry[], file: string, problems: Problem[]): JsonObject {
  const fields = new Map<string, unknown>()
  for (const entry of entries) {
    const { key, line, head, rest } = entry
    const report = (severity: Problem['severity'], message: string, lineOffset = 0): void =>
      void problems.push({ severity, file, line: line + lineOffset, message })
    const reading = readYaml([`${key}: ${head}`, ...rest].join('\n'))
    const value = 'value' in reading ? (reading.value as JsonObject)[key] : meantValue(entry)
    if (fields.has(key) && key === key.toLowerCase() && !/^(user|assistant)$/.test(key))
      report('warning', `"${key}" appears twice in the frontmatter, and only the last one counts.`)
    if ('cause' in reading && value === undefined)
      report('error', `"${key}" is not valid YAML (${reading.cause}), so it is left out.`, reading.lineOffset)
    else if ('cause' in reading && /^(\[[^\]]*|\{[^}]*|"[^"]*|'[^']*)$/.test(head + rest.join('')))
      report('warning', `"${key}" opens with ${head[0]} and never closes it, so it is read as plain text.`)
    if (value !== undefined) fields.set(key, value)
  }
  return Object.fromEntries(fields)
}

/** A text or a list of texts. Anything more deeply nested cannot be guessed. */
function meantValue({ key, head, rest }: Entry): string | string[] | undefined {
  const lines = rest.map((line) => line.trim()).filter((line) => line && !line.startsWith('#'))
  const unquoted = (text: string): string => text.replace(/^(["'])(.*)\1$/s, '$2')
  if (head || key === 'description') return unquoted([head.replace(/^[|>][+-]?$/, ''), ...lines].join(' ').trim())
  const isList = lines.every((line) => line.startsWith('- '))
  return isList ? lines.map((line) => unquoted(line.slice(2).trim())) : undefined
}

function readYaml(text: string): YamlReading {
  const { load, YAMLException }: typeof import('js-yaml') = require('js-yaml')
  try {
    // The round trip through JSON throws for an alias that contains itself.
    return { value: JSON.parse(JSON.stringify(load(text, { maxAliases: MAX_ALIASES }) ?? null)) }
  } catch (error) {
    if (error instanceof YAMLException) return { cause: error.reason, lineOffset: error.mark?.line ?? 0 }
    return { cause: 'an alias refers to itself', lineOffset: 0 }
  }
}

function preambleNote(file: string): Problem {
  return {
    severity: 'note',
    file,
    line: 1,
    message: 'Something stands above the frontmatter. Reins reads the fields, but Claude Code ignores them all.',
    fix: 'Begin the file with "---".',
    repair: movePreambleDown,
  }
}

function movePreambleDown(source: string): string {
  const text = source.replace(/^\uFEFF/, '')
  const [opening = '', preamble = ''] = OPENING.exec(text) ?? []
  const closing = CLOSING.exec(text.slice(opening.length))
  if (!closing) return source
  const end = opening.length + closing.index + closing[0].length
  return text.slice(preamble.length, end).replace(/(?<!\n)$/, '\n') + preamble + text.slice(end)
}
