import { isObject, type JsonObject, parseJson } from '../base/schema.ts'

/** Models often send `"10"` or `"true"` where the schema asks for a number or a boolean. The meaning is plain. */
export function unquoted(input: JsonObject, schema: { properties?: unknown }): JsonObject {
  const properties = isObject(schema.properties) ? schema.properties : {}
  const entries = Object.entries(input).map(([key, value]) => {
    const wanted = isObject(properties[key]) ? properties[key].type : undefined
    const kind = wanted === 'integer' ? 'number' : wanted
    const parsed = typeof value === 'string' && (kind === 'number' || kind === 'boolean') ? parseJson(value) : value
    return [key, typeof parsed === kind ? parsed : value]
  })
  return Object.fromEntries(entries)
}
