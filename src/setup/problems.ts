import { UserError } from '../base/errors.ts'
import { likelyMeant, printable } from '../base/text.ts'
import type { Problem } from './types.ts'

export function formatProblem({ file, line, message, fix }: Problem): string {
  return printable(`${locationOf({ file, line })}: ${message}${fix ? ` ${fix}` : ''}`)
}

export function throwIfFatal(problems: readonly Problem[]): void {
  const fatal = problems.filter(({ severity }) => severity === 'fatal')
  if (fatal.length > 0) throw new UserError(fatal.map(formatProblem).join('\n'))
}

export function locationOf({ file, line }: { file: string; line?: number }): string {
  return line === undefined ? file : `${file}:${line}`
}

export function didYouMean(word: string, candidates: readonly string[]): string | undefined {
  const meant = likelyMeant(word, candidates)
  return meant && `Did you mean "${meant}"?`
}
