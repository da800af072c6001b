// Where a command's input comes from, and which files its redirects open.
import type { Command, Redirection } from 'unbash'
import { type Arg, isFixed, joinArgs, literal, type Step, unknown } from '../step.ts'
import type { Scope } from './scope.ts'
import { expandArguments, expandText, expandWord, namesPrintedBy } from './words.ts'

export const UNKNOWN_INPUT = unknown('', 'input')

export function filesOpenedBy(redirect: Redirection, scope: Scope): Step['redirects'] {
  if (redirect.type !== 'Redirect' || !redirect.target) return []
  const { operator } = redirect
  const uses = [
    ...(operator.includes('<') ? ['read' as const] : []),
    ...(operator.includes('>') ? ['edit' as const] : []),
  ]
  return expandWord(redirect.target, scope)
    .filter(({ text }) => !(operator.endsWith('&') && /^(\d+-?|-)$/.test(text)))
    .flatMap((arg) => uses.map((use) => ({ use, arg })))
}

/** Standard input once these redirects apply. */
export function inputAfter(redirects: readonly Redirection[], before: Arg | undefined, scope: Scope): Arg | undefined {
  const last = redirects.findLast(({ operator }) => operator.startsWith('<'))
  if (!last) return before
  if (last.descriptor || last.type === 'Redirect') return UNKNOWN_INPUT
  if (last.type === 'HereString') return (last.target && expandWord(last.target, scope)[0]) ?? UNKNOWN_INPUT
  const { body, delimiter } = last
  if (body.parts) return expandText(body.parts, scope)
  return literal(delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1'))
}

/** What a command sends down a pipe, for the few whose output follows from their arguments. */
export function printedBy(command: Command, scope: Scope): Arg {
  const name = command.name?.text
  const isRedirected = command.redirects.some(({ type, descriptor }) => type === 'Redirect' && !isStderr(descriptor))
  if (isRedirected) return UNKNOWN_INPUT
  if (name === 'cat' && command.args.length === 0)
    return inputAfter(command.redirects, undefined, scope) ?? UNKNOWN_INPUT
  if (name !== 'echo' && name !== 'printf') return namesPrintedBy(command, scope) ?? UNKNOWN_INPUT
  const args = expandArguments(command.args, scope)
  const text = name === 'printf' ? (args[0]?.text ?? '').replaceAll('\\n', '\n') : joinArgs(args)
  return args.every(isFixed) && !/[\\%]|^-/.test(text) ? literal(text) : UNKNOWN_INPUT
}

function isStderr(descriptor: Redirection['descriptor']): boolean {
  return descriptor?.type === 'FileDescriptor' && descriptor.value === 2
}
