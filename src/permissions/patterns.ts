// Matches patterns against a tool's name, a command, a host or an input. Paths are in paths/pattern.ts.
import type { JsonObject } from '../base/schema.ts'
import type { Behavior, Rule, ToolPattern } from '../setup/types.ts'

const MAIN_FIELDS = new Set(['command', 'file_path', 'path', 'notebook_path', 'url'])

/** `*` spans anything. No backtracking, so no pattern can be slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const star = pattern.indexOf('*')
  if (star < 0) return pattern === text
  if (!text.startsWith(pattern.slice(0, star))) return false
  const middle = pattern.slice(star + 1).split('*')
  const last = middle.pop() ?? ''
  let position = star
  for (const piece of middle) {
    const found = text.indexOf(piece, position)
    if (found < 0) return false
    position = found + piece.length
  }
  return text.length - last.length >= position && text.endsWith(last)
}

/** A final `:*` is the older spelling of ` *`. */
export function wordPattern(specifier: string): string {
  return specifier.endsWith(':*') ? `${specifier.slice(0, -2).trimEnd()} *` : specifier
}

/** `ls *` matches `ls` and `ls -l`, but not `lsof`. */
export function matchesWords(specifier: string, text: string): boolean {
  const pattern = wordPattern(specifier)
  return matchesWildcard(pattern, text) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), text))
}

export function namesTool({ tool: name }: ToolPattern, tool: string): boolean {
  const isServer = name.startsWith('mcp__') && !name.includes('__', 'mcp__'.length)
  return matchesWildcard(name, tool) || (isServer && tool.startsWith(`${name}__`))
}

/** Whether the pattern is about every call of its tool. */
export function isBare({ specifier }: ToolPattern): boolean {
  return !specifier || specifier === '*'
}

/** A glob in the name may take any tool away, but grants only the tools of one named server. */
export function ruleNamesTool(rule: Rule, tool: string): boolean {
  if (rule.behavior === 'allow' && rule.tool.includes('*') && !/^mcp__[^*]+__/.test(rule.tool)) return false
  return namesTool(rule, tool)
}

export function bareRule(rules: readonly Rule[], behavior: Behavior, tool: string): Rule | undefined {
  return rules.find((rule) => rule.behavior === behavior && isBare(rule) && ruleNamesTool(rule, tool))
}

/** Deny before ask, whatever the order of the rules. */
export function objectingRule(rules: readonly Rule[], matches: (rule: Rule) => boolean): Rule | undefined {
  return (
    rules.find((rule) => rule.behavior === 'deny' && matches(rule)) ??
    rules.find((rule) => rule.behavior === 'ask' && matches(rule))
  )
}

/** `Tool(param:value)`, on one top-level scalar that is not the tool's main field. */
export function matchesInput({ specifier = '' }: ToolPattern, input: JsonObject): boolean {
  const [, name = '', wanted = ''] = /^(\w+)\s*:\s*(.*)$/s.exec(specifier) ?? []
  if (MAIN_FIELDS.has(name) || !Object.hasOwn(input, name) || typeof input[name] === 'object') return false
  return matchesWildcard(wanted, String(input[name]))
}

export function hostOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname.replace(/\.$/, '') : undefined
}

/** The host pattern of `WebFetch(domain:…)`. */
export function domainOf({ specifier = '' }: ToolPattern): string | undefined {
  return /^domain:\s*(.+?)\.?$/i.exec(specifier)?.[1]?.toLowerCase()
}

/** `*.x.com` is any subdomain but not `x.com`; elsewhere `*` stays within one label. */
export function matchesHost(pattern: string, host: string): boolean {
  if (pattern === '*') return true
  const wanted = pattern.split('.')
  const labels = host.split('.')
  const spare = labels.length - wanted.length
  if (spare < 0 || (spare > 0 && wanted[0] !== '*')) return false
  return wanted.every((label, index) => matchesWildcard(label, labels[index + spare] ?? ''))
}
