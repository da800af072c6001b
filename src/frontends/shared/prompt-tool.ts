import { UserError } from '../../base/errors.ts'
import { isObject, parseJson } from '../../base/schema.ts'
import type { ApprovalAnswer, Host } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'

/** `--permission-prompt-tool`: an MCP tool answers in the user's place. */
export function approveWithTool(name: string, current: () => Session | undefined): Host['approve'] {
  const [, server = '', tool = ''] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  if (!tool)
    throw new UserError(
      `--permission-prompt-tool takes a name like mcp__server__tool, or "stdio" with --input-format stream-json.`,
    )
  return async (request, signal) => {
    const question = { tool_name: request.tool, input: request.input, tool_use_id: request.callId }
    const answer = parseJson((await current()?.runtime.servers?.callTool(server, tool, question, signal)) ?? '')
    if (isObject(answer) && (answer.behavior === 'allow' || answer.behavior === 'deny')) return answer as ApprovalAnswer
    throw new UserError(`${name} did not answer with {"behavior": "allow" or "deny"}.`)
  }
}
