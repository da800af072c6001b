// Mends input whose meaning is plain, before hooks and rules see it. Each mistake would otherwise cost a request.
import { isObject, type JsonObject, parseJson } from '../base/schema.ts'

interface InputSchema {
  properties?: unknown
  required?: unknown
}

/** What models that learnt on other agents' tools call our parameters, without case or underscores. */
const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  file_path: ['path', 'file', 'filename'],
  old_string: ['oldstr', 'oldtext'],
  new_string: ['newstr', 'newtext'],
  content: ['contents', 'text', 'filetext'],
  command: ['cmd'],
  pattern: ['query', 'regex'],
  skill: ['name'],
}

const REMARKS = new Set(['description', 'reason', 'explanation'])

export function mended(input: JsonObject, schema: InputSchema): JsonObject {
  // Some models send null for each parameter that they do not use.
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null))
  return unquoted(renamed(given, schema), schema)
}

/** A parameter that the tool lacks, and that may have been meant to change what the call does. */
export function unknownParameter(input: JsonObject, schema: InputSchema): string | undefined {
  return Object.keys(input).find((key) => !Object.hasOwn(propertiesOf(schema), key) && !REMARKS.has(key))
}

/** All or nothing: with a key left over, such as `append` or `workdir`, the call would not do what was meant. */
function renamed(input: JsonObject, schema: InputSchema): JsonObject {
  const properties = propertiesOf(schema)
  if ([schema.required ?? []].flat().every((key) => Object.hasOwn(input, String(key)))) return input
  const unused = Object.keys(properties).filter((name) => !Object.hasOwn(input, name))
  const result: JsonObject = {}
  for (const [key, value] of Object.entries(input)) {
    const meant = Object.hasOwn(properties, key) ? key : unused.find((name) => isNameFor(name, key))
    if (meant === undefined || Object.hasOwn(result, meant)) return input
    result[meant] = value
  }
  return result
}

/** Turns `"10"`, `"true"` and `"[…]"` into the number, boolean or list that the schema asks for. */
export function unquoted(input: JsonObject, schema: InputSchema): JsonObject {
  const properties = propertiesOf(schema)
  const entries = Object.entries(input).map(([key, value]) => {
    const wanted = isObject(properties[key]) ? properties[key].type : undefined
    const kind = wanted === 'integer' ? 'number' : wanted
    const parsed = typeof value === 'string' && kind !== 'string' ? parseJson(value) : value
    return [key, (Array.isArray(parsed) ? 'array' : typeof parsed) === kind ? parsed : value]
  })
  return Object.fromEntries(entries)
}

function isNameFor(name: string, written: string): boolean {
  const plain = (text: string): string => text.replaceAll('_', '').toLowerCase()
  return [plain(name), ...(SYNONYMS[name] ?? [])].includes(plain(written))
}

function propertiesOf({ properties }: InputSchema): JsonObject {
  return isObject(properties) ? properties : {}
}
