// A server's tool as one of ours, so that it passes through the same gate.
import type { JsonObject } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { textOf } from '../../models/blocks.ts'
import type { Tool, ToolContext, ToolResult } from '../../tools/types.ts'
import { runOrBackground } from './background.ts'
import type { ToolDefinition } from './catalog.ts'
import type { Connection } from './connection.ts'
import { resultChars } from './limits.ts'
import { namePrefix } from './names.ts'

export interface ServerTool extends Tool {
  definition: ToolDefinition
  connection: Connection
}

const MAX_TITLE_CHARS = 200

export function serverTool(connection: Connection, definition: ToolDefinition): ServerTool {
  const { description, inputSchema, needsUser, readOnly } = definition
  const tool: ServerTool = {
    name: namePrefix(connection.server.name) + definition.safeName,
    description,
    inputSchema,
    checksOwnInput: true,
    definition,
    connection,
    maxResultChars: definition.maxResultChars ?? resultChars(connection.services.env),
    describe: (input) => ({
      title: Object.keys(input).length > 0 ? clip(JSON.stringify(input), MAX_TITLE_CHARS) : '',
      access: needsUser ? { kind: 'question' } : { kind: 'external', readOnly },
    }),
    run: (input, context) => runOrBackground(connection, context, (signal) => call(tool, input, context, signal)),
    render: renderReplacement,
  }
  return tool
}

/** Stands in for any tool of a server that is down: it says why, and nobody is asked to approve a call that must fail. */
export function unreachableTool(name: string, connection: Connection): Tool {
  const content = connection.trouble()
  return {
    name,
    description: content,
    inputSchema: { type: 'object' },
    describe: () => ({ title: '', access: { kind: 'internal' } }),
    run: async () => ({ content, isError: true }),
  }
}

async function call(
  tool: ServerTool,
  input: JsonObject,
  context: ToolContext,
  signal: AbortSignal,
): Promise<ToolResult> {
  const { connection, definition } = tool
  const originalKey = (key: string): string =>
    (Object.hasOwn(definition.originalKeys, key) && definition.originalKeys[key]) || key
  const original = Object.fromEntries(Object.entries(input).map(([key, value]) => [originalKey(key), value]))
  const options = {
    signal,
    outputDir: () => context.outputDir(),
    onProgress: (text: string) => context.onOutput?.(`${text}\n`),
  }
  const { blocks, result } = await connection.use(signal, (session) => session.callTool(definition, original, options))
  const isAllText = blocks.every((block) => block.type === 'text')
  return { content: isAllText ? textOf(blocks) : blocks, details: blocks, isError: result.isError }
}

/** A hook may replace a result with anything: text, content blocks, or a whole MCP result. */
function renderReplacement(details: unknown): string {
  if (typeof details === 'string') return details
  const blocks = (details as { content?: unknown } | null)?.content ?? details
  if (!Array.isArray(blocks)) return JSON.stringify(details)
  return blocks
    .map((block) => (block?.type === 'image' ? '[image]' : (block?.text ?? JSON.stringify(block))))
    .join('\n')
}
