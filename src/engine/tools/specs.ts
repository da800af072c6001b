// What the model is told of a tool. Parameters that are left out here are still accepted.
import { isObject, type JsonObject } from '../../base/schema.ts'
import { isSmall } from '../../models/small.ts'
import type { ToolSpec } from '../../models/types.ts'
import type { Tool } from '../../tools/types.ts'
import { type Agent, modelOf } from '../agent/agent.ts'

/** A small model fills in every parameter that it sees. */
const REFINEMENTS: Readonly<Record<string, readonly string[]>> = {
  Read: ['offset', 'limit', 'pages'],
  Bash: ['description', 'timeout', 'run_in_background'],
  Grep: ['type', '-n', '-o', '-A', '-B', 'multiline', 'head_limit', 'offset'],
  Agent: ['model', 'run_in_background', 'isolation'],
}

export function specOf({ name, description, inputSchema }: Tool, agent: Agent): ToolSpec {
  const unlisted = [
    ...(isSmall(modelOf(agent)) ? (REFINEMENTS[name] ?? []) : []),
    ...(name === 'Bash' && !agent.runtime.setup.settings.sandbox?.enabled ? ['dangerouslyDisableSandbox'] : []),
  ]
  return { name, description, input_schema: without(unlisted, inputSchema as JsonObject) }
}

function without(keys: readonly string[], schema: JsonObject): JsonObject {
  if (keys.length === 0 || !isObject(schema.properties)) return schema
  const kept = Object.entries(schema.properties).filter(([key]) => !keys.includes(key))
  return { ...schema, properties: Object.fromEntries(kept) }
}
