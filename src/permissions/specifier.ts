import type { ToolPattern } from '../setup/types.ts'
import { namesOf } from './paths/judge.ts'
import { matchesPath } from './paths/pattern.ts'
import { domainOf, hostOf, matchesHost, matchesWords } from './patterns.ts'
import type { Access, Policy } from './types.ts'

/** Whether what stands in a pattern's parentheses covers the call. Shell commands are matched part by part elsewhere. */
export function matchesSpecifier(pattern: ToolPattern, access: Access, policy: Policy): boolean {
  switch (access.kind) {
    case 'read':
    case 'edit':
      return namesOf(access.path).every((name) => matchesPath(pattern, name, policy))
    case 'fetch': {
      const [domain, host] = [domainOf(pattern), hostOf(access.url)]
      return domain !== undefined && host !== undefined && matchesHost(domain, host)
    }
    case 'internal':
    case 'external':
      return matchesSubject(pattern, access.subject)
    case 'shell':
    case 'question':
      return false
  }
}

/** `Agent(a, b)` lists names. A skill's name covers it with any arguments, so adding one dodges no rule. */
function matchesSubject({ specifier = '' }: ToolPattern, subject: string | undefined): boolean {
  if (subject === undefined) return false
  const text = subject.toLowerCase()
  const [name = ''] = text.split(' ')
  return [specifier, ...specifier.split(',')]
    .map((entry) => entry.trim().toLowerCase().replace(/^\//, ''))
    .some((entry) => matchesWords(entry, text) || matchesWords(entry, name))
}
