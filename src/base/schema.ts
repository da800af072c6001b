// JSON Schema is the one schema language here: it is what models, MCP servers and `--json-schema` speak.
import { type OutputUnit, Validator, type Schema as ValidatorSchema } from '@cfworker/json-schema'
import type { FromSchema, JSONSchema } from 'json-schema-to-ts'

export type Schema = JSONSchema
/** The type of the values that a schema written `as const` accepts. */
export type Infer<S extends Schema> = FromSchema<S, { keepDefaultedPropertiesOptional: true }>
export type JsonObject = Record<string, unknown>

export interface SchemaFault {
  /** Keys and indexes from the root of the value. */
  path: (string | number)[]
  message: string
}

/** These only say that something beneath them failed. */
const SUMMARY_KEYWORDS = new Set(['properties', 'items', 'additionalProperties', 'allOf', '$ref', 'if'])
const validators = new WeakMap<object, Validator>()

export function schemaFaults(schema: object, value: unknown): SchemaFault[] {
  let validator = validators.get(schema)
  if (!validator) {
    validator = new Validator(schema as ValidatorSchema, '7', false)
    validators.set(schema, validator)
  }
  return validator
    .validate(value)
    .errors.filter(({ keyword }) => !SUMMARY_KEYWORDS.has(keyword))
    .map(toFault)
}

export function describeFaults(faults: readonly SchemaFault[]): string {
  return faults.map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message)).join('\n')
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function toFault({ instanceLocation, keyword, error }: OutputUnit): SchemaFault {
  const path = instanceLocation
    .split('/')
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : decodeURI(key).replaceAll('~1', '/').replaceAll('~0', '~')))
  return { path, message: keyword === 'false' ? 'This key is not allowed.' : error.replace(/^Instance/, 'The value') }
}
