// A provider refuses a whole request for one schema that it dislikes. This rewrites a tool's schema into what all of
// them accept. It only ever loosens: the server still checks its own input.
import { isObject, type JsonObject } from '../../../base/schema.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../../../store/nesting.ts'
import { adaptNames } from '../names.ts'

export interface AdaptedSchema {
  inputSchema: JsonObject
  originalKeys: Record<string, string>
  /** What the schema can no longer say. */
  note?: string
}

const MAX_DEPTH = 64
const TYPES = new Set<unknown>(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'])
const COMBINATORS = ['allOf', 'anyOf', 'oneOf']
const ONE_SCHEMA = new Set(['items', 'additionalProperties', 'propertyNames', 'contains', 'not', 'if', 'then', 'else'])
const NAMED_SCHEMAS = new Set(['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'])
const NUMERIC = /^((min|max)(imum|Length|Items|Properties)|exclusiveM(in|ax)imum|multipleOf)$/
const TEXTUAL = new Set(['title', 'description', 'format'])
/** These change how references resolve, or name a draft that a provider may not know. */
const DROPPED = new Set(['$schema', '$id', 'id', '$anchor', 'nullable'])

/** Throws for a schema that describes no object, and so no call. */
export function adaptSchema(original: unknown): AdaptedSchema {
  if (isTooDeep(original)) throw new Error(`Its input schema is ${NESTED_TOO_DEEPLY}.`)
  const root = isObject(original) ? original : {}
  const { schema, note } = flatten(clean(root, root, 0), root)
  if (schema.type !== undefined && ![schema.type].flat().includes('object')) {
    throw new Error('Its input schema does not describe an object.')
  }
  const { enum: _enum, const: _const, not: _not, ...accepted } = schema
  const properties = Object.entries(propertiesOf(schema))
  const keys = adaptNames(
    properties.map(([key]) => key),
    (key) => (/^[\w.-]{1,64}$/.test(key) ? key : key.replace(/[^\w.-]/g, '_').slice(0, 56) || '_'),
  )
  const required = requiredOf(schema).map((key) => keys.get(key) ?? key)
  const renamed = [...keys].filter(([key, adapted]) => key !== adapted)
  return {
    inputSchema: {
      ...accepted,
      type: 'object',
      properties: Object.fromEntries(properties.map(([key, value]) => [keys.get(key), value])),
      ...(required.length > 0 && { required }),
    },
    originalKeys: Object.fromEntries(renamed.map(([key, adapted]) => [adapted, key])),
    note,
  }
}

function clean(schema: unknown, root: JsonObject, depth: number): JsonObject {
  if (depth > MAX_DEPTH) throw new Error(`Its input schema is more than ${MAX_DEPTH} levels deep.`)
  if (!isObject(schema)) return {}
  // Only definitions are sure to stay where a reference expects them.
  const { $ref, ...rest } = schema
  if (typeof $ref === 'string' && !isDefinition($ref, root)) {
    const target = resolve($ref, root)
    return clean({ ...(isObject(target) && outline(target)), ...rest, $ref: undefined }, root, depth + 1)
  }
  const inner = (value: unknown): JsonObject => clean(value, root, depth + 1)
  const entries = Object.entries(schema).map(([keyword, value]) => [keyword, cleanKeyword(keyword, value, inner)])
  const cleaned: JsonObject = Object.fromEntries(entries.filter(([, value]) => value !== undefined))
  if (schema.nullable === true && typeof cleaned.type === 'string') cleaned.type = [...new Set([cleaned.type, 'null'])]
  if ([cleaned.type].flat().includes('array')) cleaned.items ??= {}
  return cleaned
}

/** `undefined` drops the keyword. */
function cleanKeyword(keyword: string, value: unknown, inner: (schema: unknown) => JsonObject): unknown {
  if (DROPPED.has(keyword)) return undefined
  if (NUMERIC.test(keyword)) return typeof value === 'number' ? value : undefined
  if (TEXTUAL.has(keyword) || keyword === '$ref') return typeof value === 'string' ? value.toWellFormed() : undefined
  if (keyword === 'items' && Array.isArray(value)) return value.length ? { anyOf: value.map(inner) } : {}
  if (ONE_SCHEMA.has(keyword)) return keyword === 'additionalProperties' && value === false ? value : inner(value)
  if (NAMED_SCHEMAS.has(keyword)) {
    const entries = Object.entries(isObject(value) ? value : {})
    const usable = keyword === 'patternProperties' ? entries.filter(([pattern]) => compiles(pattern)) : entries
    return Object.fromEntries(usable.map(([name, schema]) => [name, inner(schema)]))
  }
  const list = Array.isArray(value) && value.length > 0 ? value : undefined
  if (COMBINATORS.includes(keyword) || keyword === 'prefixItems') return list?.map(inner)
  if (keyword === 'required') return list && [...new Set(list.filter((key) => typeof key === 'string'))]
  if (keyword === 'enum' || keyword === 'examples') return list
  if (keyword === 'type') return (list ?? [value]).every((type) => TYPES.has(type)) ? value : undefined
  if (keyword === 'pattern') return compiles(value) ? value : undefined
  return value
}

/** No provider takes a choice of shapes at the top, so their parameters are pooled. */
function flatten(schema: JsonObject, root: JsonObject): { schema: JsonObject; note?: string } {
  const expand = (branch: JsonObject): JsonObject => {
    const { $ref, ...rest } = branch
    return typeof $ref === 'string' ? { ...clean(resolve($ref, root), root, 0), $ref: undefined, ...rest } : branch
  }
  const { allOf, anyOf, oneOf, $ref: _ref, ...own } = expand(schema)
  if (!allOf && !anyOf && !oneOf) return { schema: own }
  const branchesOf = (...lists: unknown[]): JsonObject[] => lists.flat().filter(isObject).map(expand)
  const [musts, choices] = [[own, ...branchesOf(allOf)], branchesOf(anyOf, oneOf)]
  const pool = new Map<string, Map<string, unknown>>()
  for (const [key, value] of [...musts, ...choices].flatMap((branch) => Object.entries(propertiesOf(branch)))) {
    pool.set(key, (pool.get(key) ?? new Map()).set(JSON.stringify(value), value))
  }
  const properties = [...pool].map(([key, forms]) => [
    key,
    forms.size > 1 ? { anyOf: [...forms.values()] } : [...forms.values()][0],
  ])
  const groups = choices.map((choice) => requiredOf(choice).join(' and ')).filter(Boolean)
  const { additionalProperties: _closed, ...open } = own
  return {
    schema: { ...open, properties: Object.fromEntries(properties), required: [...new Set(musts.flatMap(requiredOf))] },
    note: groups.length > 0 ? `Give one of these groups of parameters: ${groups.join('; or ')}.` : undefined,
  }
}

/** Enough of a schema to stand in for it, with nothing that could refer back to itself. */
function outline(schema: JsonObject): JsonObject {
  if (!JSON.stringify(schema).includes('"$ref"')) return schema
  return { type: schema.type, description: schema.description }
}

function isDefinition(reference: string, root: JsonObject): boolean {
  return /^#\/(\$defs|definitions)\/[\w.-]+$/.test(reference) && isObject(resolve(reference, root))
}

function resolve(reference: string, root: JsonObject): unknown {
  const [start, ...keys] = reference.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
  return start === '#'
    ? keys.reduce<unknown>((value, key) => (value as JsonObject | undefined)?.[key], root)
    : undefined
}

function propertiesOf({ properties }: JsonObject): JsonObject {
  return isObject(properties) ? properties : {}
}

function requiredOf({ required }: JsonObject): string[] {
  return Array.isArray(required) ? required : []
}

function compiles(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && Boolean(new RegExp(pattern, 'u'))
  } catch {
    return false
  }
}
