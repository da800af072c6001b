// The action's tools are MCP servers in this process: the token stays here, and each call passes the usual gate.
import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  McpServer as ToolServer,
} from '@modelcontextprotocol/server'
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker'
import { messageOf } from '../../../base/errors.ts'
import type { Infer, JsonObject, Schema } from '../../../base/schema.ts'
import { VERSION } from '../../../base/version.ts'
import { textBlock } from '../../../models/blocks.ts'
import type { McpServer } from '../../../setup/types.ts'
import { ServerLink } from '../../shared/server-link.ts'
import type { Redact } from '../secrets.ts'

export interface ActionTool<Input = JsonObject> {
  name: string
  description: string
  inputSchema: object
  readOnly?: boolean
  /** May throw: the model is told the message. */
  run(input: Input): Promise<string>
}

export function actionTool<const S extends Schema & object>(
  tool: { inputSchema: S } & NoInfer<ActionTool<Infer<S>>>,
): ActionTool {
  return tool as unknown as ActionTool
}

export function actionServer(name: string, tools: readonly ActionTool[], redact: Redact): McpServer {
  const server = new ToolServer({ name, version: VERSION })
  const result = (text: string, isError?: boolean): CallToolResult => ({ content: [textBlock(redact(text))], isError })
  for (const { name, description, inputSchema, readOnly, run } of tools) {
    const checked = fromJsonSchema<JsonObject>(inputSchema as JsonSchemaType, new CfWorkerJsonSchemaValidator())
    server.registerTool(name, { description, inputSchema: checked, annotations: { readOnlyHint: readOnly } }, (input) =>
      run(input).then(result, (error) => result(messageOf(error), true)),
    )
  }
  const link = new ServerLink(server)
  return {
    name,
    display: 'GitHub Action',
    state: 'enabled',
    alwaysLoad: true,
    transport: { type: 'sdk', exchange: (message) => link.exchange(message) },
    origin: { scope: 'session', file: 'action.yml' },
  }
}
