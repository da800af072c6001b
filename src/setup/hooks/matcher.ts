import { replaceWith } from '../reading/checks.ts'
import { type Reader, report, reportSpelling } from '../reading/reader.ts'
import { parseToolPattern } from '../rules/grammar.ts'
import { canonicalToolName, properCase, TOOL_NAMES } from '../rules/tool-names.ts'
import type { JsonPart } from '../types.ts'
import { HOOK_EVENTS, type HookEvent } from './events.ts'

/** An empty result matches everything. `undefined` is a fault, which has been reported. */
export function readMatcher(part: JsonPart, event: HookEvent, reader: Reader): { matcher?: string } | undefined {
  const { subject } = HOOK_EVENTS[event]
  const names = [part.value ?? ''].flat()
  if (!names.every((name) => typeof name === 'string'))
    return report(reader, part, 'error', `The matcher must be text, so these ${event} hooks are skipped.`)
  const written = names.join('|')
  if (written.trim() === '' || written === '*') return {}
  const respell = (spell: (name: string) => string): string =>
    subject === 'tool_name' ? respellTools(written, spell) : written
  const proper = respell(properCase)
  if (proper !== part.value) {
    const spelling = { written: `the matcher ${JSON.stringify(part.value)}`, proper: `"${proper}"` }
    reportSpelling(reader, part, { ...spelling, repair: replaceWith(part, proper) })
  }
  if (subject === 'tool_name') warnOfRuleSyntax(written, part, reader)
  if (subject && event !== 'FileChanged' && !isRegularExpression(written)) {
    const message = `The matcher "${written}" is not a valid regular expression, so these ${event} hooks are skipped.`
    return report(reader, part, 'error', message, written.includes('*') ? 'Write ".*" for any text.' : undefined)
  }
  return { matcher: respell(canonicalToolName) }
}

/** Only whole names change: in `mcp__fs__(read|write)` the lower case is meant. */
function respellTools(matcher: string, spell: (name: string) => string): string {
  const fixed = matcher.replaceAll('MCP__', 'mcp__')
  const isNameList = !fixed.includes('(') || /^\^\((?:\?:)?[\w|]+\)\$$/.test(fixed)
  return isNameList ? fixed.replace(/(?<=^\^?|[|,(: ]|\|\^)[A-Za-z]+(?=\$?(?:$|[|,) ]))/g, spell) : fixed
}

function warnOfRuleSyntax(matcher: string, part: JsonPart, reader: Reader): void {
  const { tool = '', specifier = '' } = parseToolPattern(matcher) ?? {}
  if (!TOOL_NAMES.includes(tool) || !specifier || /^[\w|]*\|[\w|]*$/.test(specifier)) return
  const message = `The matcher "${matcher}" never matches, as matchers see only the tool's name.`
  report(reader, part, 'warning', message, `Use the matcher "${tool}", and give the hook "if": "${matcher}".`)
}

function isRegularExpression(text: string): boolean {
  try {
    return Boolean(new RegExp(text))
  } catch {
    return false
  }
}
