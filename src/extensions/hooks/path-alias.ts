// Tutorials read a file tool's target from `tool_input.path`. Command hooks get it there too, and tools never do.
import { isObject, type JsonObject } from '../../base/schema.ts'

const PATH_FIELDS = ['file_path', 'notebook_path']

/** The file that an event is about. */
export function filePathOf(event: JsonObject): string | undefined {
  const fields = isObject(event.tool_input) ? event.tool_input : event
  return [...PATH_FIELDS, 'path'].map((name) => fields[name]).find((value) => typeof value === 'string')
}

export function withPathAlias(event: JsonObject): JsonObject {
  const field = aliasedField(event)
  const input = event.tool_input as JsonObject
  return field ? { ...event, tool_input: { ...input, path: input[field] } } : event
}

/** A hook that changed the alias alone meant the real field. */
export function withoutPathAlias(updatedInput: JsonObject, event: JsonObject): JsonObject {
  const field = aliasedField(event)
  if (!field || !('path' in updatedInput)) return updatedInput
  const { path, ...rest } = updatedInput
  const fieldChanged = field in rest && rest[field] !== filePathOf(event)
  return fieldChanged ? rest : { ...rest, [field]: path }
}

function aliasedField({ tool_name: tool, tool_input: input }: JsonObject): string | undefined {
  if (!isObject(input) || 'path' in input || String(tool).startsWith('mcp__')) return undefined
  return PATH_FIELDS.find((name) => typeof input[name] === 'string')
}
