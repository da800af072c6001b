import { likelyMeant, printable } from '../base/text.ts'
import type { Problem } from './types.ts'

export function formatProblem({ file, line, message, fix }: Problem): string {
  return printable(`${locationOf({ file, line })}: ${message}${fix ? ` ${fix}` : ''}`)
}

export function locationOf({ file, line }: { file: string; line?: number }): string {
  return line === undefined ? file : `${file}:${line}`
}

export function didYouMean(word: string, candidates: readonly string[]): string | undefined {
  const meant = likelyMeant(word, candidates)
  return meant && `Did you mean "${meant}"?`
}
