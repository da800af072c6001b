// The gate's first step: find the tool, check the input, and learn what the call would touch.
import { messageOf } from '../../base/errors.ts'
import { describeFaults, type JsonObject, schemaFaults } from '../../base/schema.ts'
import { likelyMeant } from '../../base/text.ts'
import type { ToolUseBlock } from '../../models/types.ts'
import type { Call } from '../../permissions/types.ts'
import { mended, unknownParameter } from '../../tools/near-misses.ts'
import type { Tool, ToolContext } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import { toolContext } from '../tools/context.ts'
import { findTool } from '../tools/toolset.ts'

export interface PreparedCall {
  id: string
  tool: Tool
  call: Call
  title: string
  context: ToolContext
}

export type Preparation = PreparedCall | { fault: string }

export async function prepareCall(agent: Agent, block: ToolUseBlock, signal: AbortSignal): Promise<Preparation> {
  const tool = await findTool(agent, block.name, signal)
  if (!tool) return { fault: unknownTool(agent, block.name) }
  const prepared = withInput({ id: block.id, tool, context: toolContext(agent, block.id, signal) }, block.input)
  if ('fault' in prepared) return prepared
  const { input, access } = prepared.call
  if (tool.forward) return prepareCall(agent, { ...block, ...tool.forward(input) }, signal)
  // To ignore `append` or `workdir` would be to overwrite a file, or to run a command in the wrong folder.
  const unknown = (access.kind === 'edit' || access.kind === 'shell') && unknownParameter(input, tool.inputSchema)
  return unknown ? { fault: `${tool.name} has no parameter named ${unknown}, so the call did not run.` } : prepared
}

/** Also for input that a hook or the user has put in place of the model's. */
export function withInput(
  { id, tool, context }: Pick<PreparedCall, 'id' | 'tool' | 'context'>,
  given: JsonObject,
): Preparation {
  try {
    const typed = tool.checksOwnInput ? given : mended(given, tool.inputSchema)
    const faults = tool.checksOwnInput ? [] : schemaFaults(tool.inputSchema, typed)
    if (faults.length > 0)
      return { fault: `The input does not fit the schema of ${tool.name}.\n${describeFaults(faults)}` }
    const input = tool.normalise?.(typed, context) ?? typed
    const { title, access } = tool.describe(input, context)
    return { id, tool, context, title, call: { tool: tool.name, input, access } }
  } catch (error) {
    return { fault: messageOf(error) }
  }
}

/** What every tool event tells its hooks about the call. */
export function hookFields({ id, call }: PreparedCall): JsonObject {
  return { tool_name: call.tool, tool_input: call.input, tool_use_id: id }
}

function unknownTool({ history }: Agent, name: string): string {
  const offered = history.prefix?.tools.map((tool) => tool.name) ?? []
  if (offered.includes(name)) return `The tool ${name} is not available now.`
  const meant = likelyMeant(name, offered)
  return `There is no tool named ${name} here.${meant ? ` Did you mean ${meant}?` : ''}`
}
