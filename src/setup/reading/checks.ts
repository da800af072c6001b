// Checks that many kinds of entry share.
import { isObject, schemaFaults } from '../../base/schema.ts'
import { setJsonValue } from '../../store/json-edit.ts'
import type { JsonPart, Problem } from '../types.ts'
import { childPart, memberParts } from './json-part.ts'
import { type Reader, report } from './reader.ts'

/** The value if it fits. If not, `what` is reported as skipped, with the cause. */
export function checked<T>(part: JsonPart, schema: object, what: string, reader: Reader): T | undefined {
  const [fault] = schemaFaults(schema, part.value)
  if (!fault) return part.value as T
  const where = fault.path.length > 0 ? `"${fault.path.join('.')}": ` : ''
  return report(reader, childPart(part, ...fault.path), 'error', `${what} is skipped. ${where}${fault.message}`)
}

/** The members of a value that should be an object, or be absent. */
export function checkedMembers(part: JsonPart, what: string, reader: Reader): [name: string, part: JsonPart][] {
  if (!isEmpty(part.value) && !isObject(part.value))
    report(reader, part, 'error', `${what} must be an object, so it is skipped.`)
  return memberParts(part)
}

export function isEmpty(value: unknown): boolean {
  return typeof value === 'object' ? Object.keys(value ?? {}).length === 0 : value === undefined || value === ''
}

/** A text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** A repair that puts a value in the part's place. */
export function replaceWith({ path }: JsonPart, value: unknown): Problem['repair'] {
  return (text) => setJsonValue(text, path, value)
}
