import { dereference } from '@cfworker/json-schema'
import { messageOf, UserError } from '../../base/errors.ts'
import { describeFaults, isObject, type JsonObject, schemaFaults } from '../../base/schema.ts'

const TYPE = { enum: ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'] }
const SELF = { $ref: '#' }
const LIST = { type: 'array', items: SELF }
const MAP = { type: 'object', additionalProperties: SELF }
const NUMBER = { type: 'number' }

/** The keywords whose misuse would let any answer through, or none. */
const SCHEMA_OF_SCHEMAS = {
  type: ['object', 'boolean'],
  properties: {
    type: { if: { type: 'array' }, else: TYPE, items: TYPE },
    required: { type: 'array', items: { type: 'string' } },
    enum: { type: 'array' },
    pattern: { type: 'string', format: 'regex' },
    items: { anyOf: [SELF, LIST] },
    ...each(['properties', 'patternProperties', 'definitions', '$defs'], MAP),
    ...each(['anyOf', 'oneOf', 'allOf'], LIST),
    ...each(['additionalProperties', 'not'], SELF),
    ...each(['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'], NUMBER),
  },
}

/** Refuses a faulty schema before any token is spent on it. */
export function parseOutputSchema(text: string): JsonObject {
  try {
    const schema: unknown = JSON.parse(text)
    if (!isObject(schema)) throw new Error('It must be a JSON object.')
    const faults = schemaFaults(SCHEMA_OF_SCHEMAS, schema)
    if (faults.length > 0) throw new Error(describeFaults(faults))
    checkReferences(schema)
    return schema
  } catch (error) {
    throw new UserError(`Error: --json-schema is not a valid JSON Schema. ${messageOf(error)}`)
  }
}

function checkReferences(schema: JsonObject): void {
  const known = dereference(structuredClone(schema))
  for (const part of Object.values(known)) {
    if (isObject(part) && part.$ref !== undefined && !(String(part.__absolute_ref__) in known))
      throw new Error(`${part.$ref} leads nowhere.`)
  }
}

function each(keywords: readonly string[], schema: object): JsonObject {
  return Object.fromEntries(keywords.map((keyword) => [keyword, schema]))
}
