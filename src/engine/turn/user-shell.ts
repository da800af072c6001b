import { randomUUID } from 'node:crypto'
import { textBlock, textOf } from '../../models/blocks.ts'
import { bashTool } from '../../tools/bash.ts'
import type { Agent } from '../agent/agent.ts'
import type { Prompt } from '../events.ts'
import { capped } from '../gate/cap.ts'
import { toolContext } from '../tools/context.ts'

/** Runs a typed `!` command and attaches its output. It is the user's own act, so no rule or hook binds it. */
export async function runUserCommand(agent: Agent, prompt: Prompt, signal: AbortSignal): Promise<Prompt> {
  const command = textOf(prompt.content)
  const call = { type: 'tool_use', id: `shell_${randomUUID()}`, name: bashTool.name, input: { command } } as const
  const context = { ...toolContext(agent, call.id, signal), confine: async (commandLine: string) => commandLine }
  agent.emit({ type: 'tool_start', call, ...bashTool.describe(call.input, context) })
  const result = capped(agent, { id: call.id, tool: bashTool }, await bashTool.run(call.input, context))
  agent.emit({ type: 'tool_end', uuid: randomUUID(), call, result })
  const output = textBlock(`I ran that command myself. Its output:\n${textOf(result.content)}`)
  return { ...prompt, content: `! ${command}`, attachments: [output], verbatim: true }
}
