// Reports a malformed or misspelt pattern, in a rule or in a list of tools.
import { replaceWith } from '../reading/checks.ts'
import { problemAt } from '../reading/json-part.ts'
import { type Reader, report } from '../reading/reader.ts'
import type { JsonPart, Problem, ToolPattern } from '../types.ts'
import { isMalformed } from './grammar.ts'
import { properCase } from './tool-names.ts'

export function reviewPattern(pattern: ToolPattern, part: JsonPart, reader: Reader): void {
  const { text } = pattern
  if (isMalformed(pattern)) {
    report(reader, part, 'error', `"${text}" is not a valid rule, so it is skipped.`, fixFor(text))
    return
  }
  const proper = text.replace(/^([^(\s]+)\s*/, (_, name: string) => properCase(name))
  if (proper === text) return
  const message = `Reins reads "${text}" as "${proper}", but Claude Code does not.`
  const note = problemAt(part, 'note', message, `Write "${proper}".`, replaceWith(part, proper))
  if (part.file.endsWith('.md')) note.repair = respellInField(String(part.path[0]), text, proper)
  reader.problems.push(note)
}

function fixFor(malformed: string): string {
  if (malformed.includes('(') && !malformed.endsWith(')')) return 'End it with ")".'
  const [, tool, specifier] = /^(\w+): ?(.+)$/.exec(malformed) ?? []
  if (!tool) return 'Write Tool or Tool(specifier).'
  return specifier === '*' ? `Write "${tool}", which covers every use.` : `Write "${tool}(${specifier})".`
}

function respellInField(key: string, written: string, proper: string): Problem['repair'] {
  const field = new RegExp(`^${key}[ \\t]*:.*(?:\\r?\\n[ \\t-][ \\t].*)*`, 'm')
  const literal = written.replace(/[^\w]/g, '\\$&')
  const entry = new RegExp(`(?<=[\\s,["':])${literal}(?=$|[\\s,\\]"'])(?![^(\\n]*\\))`)
  return (text) => text.replace(field, (lines) => lines.replace(entry, () => proper))
}
