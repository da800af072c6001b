import { describeFaults, type JsonObject, schemaFaults } from '../../base/schema.ts'
import { unquoted } from '../../tools/near-misses.ts'
import type { Tool } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'

export function structuredOutputTool(agent: Agent, schema: JsonObject): Tool {
  // A tool's input is always an object, so any other answer travels under `value`.
  const isWrapped = schema.type !== undefined && schema.type !== 'object'
  const { definitions, $defs } = schema
  return {
    name: 'StructuredOutput',
    description: 'Hands over your final answer and ends the task. Call it once, when the work is done.',
    inputSchema: isWrapped
      ? { type: 'object', properties: { value: schema }, required: ['value'], definitions, $defs }
      : { type: 'object', ...schema },
    checksOwnInput: true,
    describe: () => ({ title: 'final answer', access: { kind: 'internal' } }),
    async run(input) {
      const value = isWrapped ? (input.value ?? null) : unquoted(input, schema)
      const faults = schemaFaults(withoutFormats(schema), value)
      if (faults.length === 0) {
        agent.turn.output = { value }
        return { content: 'The answer was accepted.' }
      }
      agent.turn.outputAttempts++
      return { content: `The answer does not fit the schema.\n${describeFaults(faults)}`, isError: true }
    },
  }
}

/** `format` guides the model, but is not enforced. */
function withoutFormats(schema: JsonObject): JsonObject {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (key === 'format' && typeof value === 'string' ? undefined : value)),
  )
}
