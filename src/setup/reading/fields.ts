// Typed, forgiving access to the fields of a skill, an agent or an output style.
import { isObject } from '../../base/schema.ts'
import { didYouMean } from '../problems.ts'
import { isMalformed, parseToolPatterns } from '../rules/grammar.ts'
import { reviewPattern } from '../rules/review.ts'
import type { JsonPart, Problem, ToolPattern } from '../types.ts'
import { asText } from './checks.ts'
import { parseFrontmatter } from './frontmatter.ts'
import { childPart, valuePart } from './json-part.ts'
import { type Reader, report } from './reader.ts'

export function readMarkdown(text: string, file: string, reader: Reader): { fields: Fields; body: string } {
  const { fields, body, lineOf } = parseFrontmatter(text, file, reader.problems)
  const part = valuePart(fields, file, ([key]) => lineOf(String(key)) ?? 1)
  return { fields: new Fields(part, reader), body: body.trim() }
}

export class Fields {
  readonly whole: JsonPart
  readonly #reader: Reader
  /** The keys as written, by their letters alone. */
  readonly #keys: Map<string, string>

  constructor(whole: JsonPart, reader: Reader) {
    this.whole = whole
    this.#reader = reader
    this.#keys = new Map(Object.keys(isObject(whole.value) ? whole.value : {}).map((key) => [lettersOf(key), key]))
  }

  get isEmpty(): boolean {
    return this.#keys.size === 0
  }

  /** Finds `allowed_tools` and `allowedTools` under `allowed-tools` too. `undefined` for an absent or empty field. */
  part(key: string): JsonPart | undefined {
    const written = this.#keys.get(lettersOf(key))
    if (written === undefined) return undefined
    const isExact = Object.hasOwn(this.whole.value as object, key)
    const part = childPart(this.whole, isExact ? key : written)
    if (!isExact) this.#noteSpelling(part, written, key)
    return part.value === null || part.value === '' ? undefined : part
  }

  /** An unquoted `[hint]` is a list to YAML, and is turned back into what was typed. */
  text(key: string): string | undefined {
    const value = this.part(key)?.value
    return value === undefined ? undefined : asTyped(value).trim()
  }

  flag(key: string): boolean | undefined {
    const part = this.part(key)
    if (!part) return undefined
    if (/^(true|yes|on|1)$/i.test(asText(part.value))) return true
    return /^(false|no|off|0)$/i.test(asText(part.value)) ? false : this.#refuse(part, key, 'true or false')
  }

  count(key: string): number | undefined {
    const part = this.part(key)
    if (!part) return undefined
    return /^[1-9]\d*$/.test(asText(part.value))
      ? Number(part.value)
      : this.#refuse(part, key, 'a whole number above 0')
  }

  oneOf<T extends string>(key: string, choices: readonly T[]): T | undefined {
    const part = this.part(key)
    if (!part) return undefined
    const choice = choices.find((candidate) => candidate.toLowerCase() === asText(part.value).toLowerCase())
    return choice ?? this.#refuse(part, key, choices.join(', '), didYouMean(asText(part.value), choices))
  }

  /** A list, or one text that `separator` splits. */
  list(key: string, separator: RegExp): string[] | undefined {
    const value = this.part(key)?.value
    const items = Array.isArray(value) ? value.map(asTyped) : value && asTyped(value).split(separator)
    return Array.isArray(items) ? items.map((item) => item.trim()).filter(Boolean) : undefined
  }

  patterns(key: string): ToolPattern[] | undefined {
    const part = this.part(key)
    if (!part) return undefined
    const items = [part.value].flat()
    if (!items.every((item) => typeof item === 'string')) {
      report(this.#reader, part, 'error', `"${key}" must be a list of tool names, so it counts as empty.`)
      return []
    }
    const patterns = parseToolPatterns(items)
    for (const pattern of patterns) reviewPattern(pattern, part, this.#reader)
    return patterns.filter((pattern) => !isMalformed(pattern))
  }

  #refuse(part: JsonPart, key: string, expected: string, fix?: string): undefined {
    const message = `"${key}" is ignored: it takes ${expected}, not ${JSON.stringify(part.value)}.`
    return report(this.#reader, part, 'warning', message, fix)
  }

  #noteSpelling(part: JsonPart, written: string, key: string): void {
    const repair: Problem['repair'] = (text) => text.replace(new RegExp(`^${written}(?=[ \\t]*:)`, 'm'), key)
    const message = `Reins reads "${written}" as "${key}", but Claude Code does not.`
    const note = { file: part.file, line: part.lineOf([]), message, fix: `Write "${key}".`, repair }
    this.#reader.problems.push({ severity: 'note', ...note })
  }
}

function lettersOf(key: string): string {
  return key.replace(/[_-]/g, '').toLowerCase()
}

function asTyped(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(asTyped).join(', ')}]`
  if (!isObject(value)) return String(value)
  return Object.entries(value)
    .map(([key, inner]) => (inner === null ? key : `${key}: ${asTyped(inner)}`))
    .join(', ')
}
