// Names, ids and schemas in the form that every provider accepts.
import { isObject, type JsonObject } from '../base/schema.ts'
import type { ToolSpec } from './types.ts'

const PORTABLE_NAME = /^[A-Za-z_][\w-]{0,63}$/

export function adaptTool({ name, description, input_schema }: ToolSpec): ToolSpec {
  return { name: wireName(name), description, input_schema: plainObjectSchema(input_schema as JsonObject) }
}

export function wireName(name: string): string {
  return PORTABLE_NAME.test(name) ? name : `${name.replace(/^[\d-]|[^\w-]/g, '_').slice(0, 54)}_${digest(name)}`
}

/** The tool that the model meant by a name from `wireName`, which open models often write in another case. */
export function toolCalled(name: string, tools: readonly ToolSpec[]): ToolSpec | undefined {
  const alike = tools.filter((tool) => wireName(tool.name).toLowerCase() === name.toLowerCase())
  return alike.length === 1 ? alike[0] : alike.find((tool) => wireName(tool.name) === name)
}

/** Nine letters and digits that stand for a text (FNV-1a). */
export function digest(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(36).padStart(9, '0').slice(-9)
}

/** Providers want one object at the top, so alternatives there are merged. The tool still checks its own input. */
function plainObjectSchema({ $schema, anyOf, oneOf, allOf, ...schema }: JsonObject): JsonObject {
  const parts = [...[anyOf, oneOf, allOf].flat().filter(isObject), schema]
  return { ...schema, type: 'object', properties: Object.assign({}, ...parts.map((part) => part.properties)) }
}
