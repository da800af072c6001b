// `reins mcp serve`: the built-in tools for another MCP client. Each call takes the same gate as a model's.
import { once } from 'node:events'
import { type CallToolResult, type ContentBlock, type Tool as ServedTool, Server } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker'
import type { JsonObject } from '../../base/schema.ts'
import { VERSION } from '../../base/version.ts'
import type { ApprovalAnswer, ApprovalRequest, Host, SessionOptions } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import type { Session } from '../../engine/session/session.ts'
import { textBlock } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import { reportOnStderr } from '../shared/diagnostics.ts'
import { closeOnSignals } from '../shared/signals.ts'

/** The tools that need neither a model nor a user. */
const SERVED = ['Read', 'Write', 'Edit', 'NotebookEdit', 'Bash', 'TaskStop', 'Glob', 'Grep']

const host: Host = { emit: reportOnStderr, approve }

/** Resolves once the client has hung up. */
export async function serveTools(options: SessionOptions): Promise<void> {
  const session = await openSession({ ...options, tools: SERVED, strictMcpConfig: true, persist: false }, host)
  closeOnSignals(() => session)
  const hungUp = once(process.stdin, 'end')
  const call = oneAtATime(session)
  serveStdio(() => createServer(session, call))
  await hungUp
  await session.close()
}

function createServer(session: Session, call: Call): Server {
  const options = { capabilities: { tools: {} }, jsonSchemaValidator: new CfWorkerJsonSchemaValidator() }
  const server = new Server({ name: 'reins', version: VERSION }, options)
  server.setRequestHandler('tools/list', async () => ({
    tools: (await session.tools()).map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: inputSchema as ServedTool['inputSchema'],
    })),
  }))
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    call(params.name, params.arguments ?? {}, mcpReq.signal),
  )
  return server
}

type Call = (name: string, input: JsonObject, signal: AbortSignal) => Promise<CallToolResult>

/** Calls share a shell's folder and a record of the files seen, so two at once could undo each other's edits. */
function oneAtATime(session: Session): Call {
  let last: Promise<unknown> = Promise.resolve()
  return async (name, input, signal) => {
    const turn = last.then(() => session.callTool(name, input, signal))
    last = turn.catch(() => {})
    const { content, notes, isError } = await turn
    const blocks = typeof content === 'string' ? [textBlock(content)] : content
    return { content: [...blocks, ...notes.map(textBlock)].map(servedBlock), isError }
  }
}

/** The client asks its own user about ordinary calls. A call that an ask rule or a hook wants confirmed is denied. */
async function approve({ decision }: ApprovalRequest): Promise<ApprovalAnswer> {
  if (!decision.insistent) return { behavior: 'allow' }
  return { behavior: 'deny', message: `Permission denied: this needs the user's own approval. ${decision.reason}` }
}

function servedBlock(block: InputBlock): ContentBlock {
  if (block.type === 'text') return block
  const { data, media_type: mimeType } = block.source
  if (block.type === 'image') return { type: 'image', data, mimeType }
  return { type: 'resource', resource: { uri: 'reins:document', mimeType, blob: data } }
}
