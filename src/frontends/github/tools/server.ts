// The action's tools are MCP servers in this process: the token stays here, and each call passes the usual gate.
import { messageOf } from '../../../base/errors.ts'
import { describeFaults, type Infer, type JsonObject, type Schema, schemaFaults } from '../../../base/schema.ts'
import { VERSION } from '../../../base/version.ts'
import { textBlock } from '../../../models/blocks.ts'
import type { McpServer } from '../../../setup/types.ts'
import type { Redact } from '../secrets.ts'

export interface ActionTool<Input = JsonObject> {
  name: string
  description: string
  inputSchema: object
  readOnly?: boolean
  /** May throw: the model is told the message. */
  run(input: Input): Promise<string>
}

const METHOD_NOT_FOUND = -32601

export function actionTool<const S extends Schema & object>(
  tool: { inputSchema: S } & NoInfer<ActionTool<Infer<S>>>,
): ActionTool {
  return tool as unknown as ActionTool
}

export function actionServer(name: string, tools: readonly ActionTool[], redact: Redact): McpServer {
  const results: Record<string, (params: JsonObject) => Promise<JsonObject> | JsonObject> = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name, version: VERSION },
    }),
    'tools/list': () => ({
      tools: tools.map(({ run: _, readOnly, ...tool }) => ({ ...tool, annotations: { readOnlyHint: readOnly } })),
    }),
    'tools/call': (params) =>
      call(tools, params).then(
        (text) => ({ content: [textBlock(redact(text))] }),
        (error) => ({ content: [textBlock(redact(messageOf(error)))], isError: true }),
      ),
  }
  const exchange = async ({ id, method, params = {} }: JsonObject): Promise<JsonObject> => {
    const result = await results[String(method)]?.(params as JsonObject)
    return { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: METHOD_NOT_FOUND, message: method } }) }
  }
  return {
    name,
    display: 'GitHub Action',
    state: 'enabled',
    alwaysLoad: true,
    transport: { type: 'sdk', exchange },
    origin: { scope: 'session', file: 'action.yml' },
  }
}

async function call(tools: readonly ActionTool[], { name, arguments: input = {} }: JsonObject): Promise<string> {
  const tool = tools.find((each) => each.name === name)
  if (!tool) throw new Error(`There is no tool ${name}.`)
  const faults = schemaFaults(tool.inputSchema, input)
  if (faults.length > 0) throw new Error(describeFaults(faults))
  return tool.run(input as JsonObject)
}
