import { readText } from '../../../setup/reading/files.ts'
import type { Problem } from '../../../setup/types.ts'

export interface Finding extends Omit<Problem, 'severity'> {
  /** An `error` is something that does not work. A `warning` may not do what its author meant. */
  severity: 'error' | 'warning'
  /** A script that `--fix` makes executable. */
  needsRunBit?: string
}

export interface Place {
  file: string
  line?: number
}

export function error({ file, line }: Place, message: string, fix?: string): Finding {
  return { severity: 'error', file, line, message, fix }
}

export function warning(place: Place, message: string, fix?: string): Finding {
  return { ...error(place, message, fix), severity: 'warning' }
}

export function fromProblem(problem: Problem): Finding {
  return { ...problem, severity: problem.severity === 'fatal' || problem.severity === 'error' ? 'error' : 'warning' }
}

/** The first line from `place` on that holds the text, or else `place` itself. */
export function placeOf(text: string, place: Place): Place {
  const from = (place.line ?? 1) - 1
  const lines = readText(place.file, [])?.split('\n') ?? []
  const index = lines.findIndex((line, at) => at >= from && line.includes(text))
  return index < 0 ? place : { file: place.file, line: index + 1 }
}

/** For a field of frontmatter: the line of `text`, looked for from the field's own line on. */
export function placeInField(key: string, text: string, place: Place): Place {
  return placeOf(text, placeOf(`${key}:`, place))
}
