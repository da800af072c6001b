// `--permission-prompt-tool`: an MCP tool answers permission questions in the user's place.
import { UserError } from '../../base/errors.ts'
import { parseJson } from '../../base/schema.ts'
import type { Host, SessionOptions } from '../../engine/events.ts'
import { warn } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import { namePrefix } from '../../extensions/mcp/names.ts'
import { approvalIn } from './questions.ts'

/** The model can neither see nor call the tool that judges its calls. */
export function withToolHidden(options: SessionOptions, name: string): SessionOptions {
  if (/^mcp__.+__.+$/.test(name)) return { ...options, disallowedTools: [...(options.disallowedTools ?? []), name] }
  throw new UserError(
    '--permission-prompt-tool takes a name like mcp__server__tool, or "stdio" with --input-format stream-json.',
  )
}

export function approveWithTool(name: string, current: () => Session | undefined): Host['approve'] {
  return async ({ tool, input, callId }, signal) => {
    const runtime = current()?.runtime
    if (!runtime) return { behavior: 'deny', message: `${name} cannot be asked before the session has started.` }
    const { servers } = runtime
    const server = servers?.statuses().find((each) => name.startsWith(namePrefix(each.name)))?.name
    if (!server || !(await servers?.find(name, signal))) {
      const message = `--permission-prompt-tool names ${name}, which no connected MCP server has.`
      warn(runtime, message)
      return { behavior: 'deny', message, interrupt: true }
    }
    const question = { tool_name: tool, input, tool_use_id: callId }
    const answer = await servers?.callTool(server, name.slice(namePrefix(server).length), question, signal)
    return approvalIn(parseJson(answer ?? ''), (text) => warn(runtime, text))
  }
}
