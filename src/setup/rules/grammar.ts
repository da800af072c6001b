// The grammar of `Tool` and `Tool(specifier)`. What a specifier matches is the business of src/permissions.

import type { Behavior, Origin, Rule, ToolPattern } from '../types.ts'
import { canonicalToolName } from './tool-names.ts'

const PATTERN = /^([\w*][\w*.-]*)\s*(?:\((?!\s*\)$)(.+)\))?$/s
const EDIT_ALIASES = new Set(['Write', 'MultiEdit', 'NotebookEdit'])
/** `Write(content:*secret*)` tests a parameter, not a path. */
const PARAMETER_TEST = /^[a-z_]{2,}:/

/** `undefined` for text that is not exactly one pattern. */
export function parseToolPattern(written: string): ToolPattern | undefined {
  const text = written.trim()
  const [, name, specifier] = PATTERN.exec(text) ?? []
  if (name === undefined) return undefined
  const tool = canonicalToolName(name)
  if (specifier === undefined) return { tool, text }
  const unescaped = specifier.trim().replace(/\\([()])/g, '$1')
  // A command copied from a web page may hold no-break spaces, with which it would match nothing.
  return { tool, specifier: tool === 'Bash' ? unescaped.replaceAll('\u00A0', ' ') : unescaped, text }
}

/** Splits at commas and spaces outside parentheses. A malformed piece becomes a pattern that fits no tool. */
export function parseToolPatterns(value: string | readonly string[]): ToolPattern[] {
  return [value]
    .flat()
    .flatMap(splitPatterns)
    .map((text) => parseToolPattern(text) ?? { tool: text, text })
}

export function isMalformed({ text }: ToolPattern): boolean {
  return !PATTERN.test(text)
}

export function rulesFrom(
  patterns: readonly ToolPattern[],
  behavior: Behavior,
  origin: Origin,
  anchor: string,
): Rule[] {
  return patterns.map((pattern) => ({
    ...pattern,
    tool: isEditAlias(pattern) ? 'Edit' : pattern.tool,
    // Unlike a bare `Read`, this grants nothing outside the project in Claude Code.
    ...(behavior === 'allow' && pattern.tool === 'Read' && pattern.specifier === '*' && { specifier: '**' }),
    behavior,
    anchor,
    origin,
  }))
}

/** A path rule on another editing tool, which counts as a rule on `Edit`. `Write(*)` is about Write alone. */
export function isEditAlias({ tool, specifier = '*' }: ToolPattern): boolean {
  return EDIT_ALIASES.has(tool) && specifier !== '*' && !PARAMETER_TEST.test(specifier)
}

function splitPatterns(text: string): string[] {
  const pieces = ['']
  let depth = 0
  // A space before a parenthesis separates nothing: `Bash (git *)` must not grant all of Bash.
  for (const [token] of text.matchAll(/\\[()]|\s*\(|[\s\S]/g)) {
    if (depth === 0 && /^[\s,[\]"']$/.test(token)) pieces.push('')
    else pieces[pieces.length - 1] += token
    if (token.trim() === '(') depth++
    if (token === ')' && depth > 0) depth--
  }
  return pieces.filter(Boolean)
}
