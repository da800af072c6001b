import { resolve } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import { formatProblem } from '../../setup/problems.ts'
import { parseJsonPart, readJsonPart } from '../../setup/reading/json-part.ts'
import type { Problem } from '../../setup/types.ts'

/** A path, JSON text, or the value itself. */
type Given = string | JsonObject

/** The keys of `over` replace those of `under`, and `null` removes one. */
export function overlaid(under: Given | undefined, over: Given | undefined, cwd: string): Given | undefined {
  if (over === undefined || (under === undefined && typeof over === 'string')) return under ?? over
  const entries = Object.entries({ ...objectOf(under ?? {}, cwd), ...objectOf(over, cwd) })
  return Object.fromEntries(entries.filter(([, value]) => value !== null))
}

export function objectOf(given: Given, cwd: string): JsonObject {
  if (typeof given !== 'string') return given
  const problems: Problem[] = []
  const isText = given.trimStart().startsWith('{')
  const part = isText
    ? parseJsonPart(given, 'an option', problems, 'fatal')
    : readJsonPart(resolve(cwd, given), problems)
  if (isObject(part?.value)) return part.value
  throw new UserError(problems.map(formatProblem).join('\n') || `${given} is not a file that holds a JSON object.`)
}
