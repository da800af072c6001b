import type {
  McpSdkServerConfigWithInstance,
  SdkMcpServerOptions,
  SdkMcpToolDefinition,
  ToolExtras,
  ToolInput,
  ToolSchema,
} from './types/mcp.ts'

/** The handler is given only input that fits the schema. */
export function tool<Schema extends ToolSchema>(
  name: string,
  description: string,
  inputSchema: Schema,
  handler: SdkMcpToolDefinition<ToolInput<Schema>>['handler'],
  extras?: ToolExtras,
): SdkMcpToolDefinition<ToolInput<Schema>> {
  return { ...extras, name, description, inputSchema, handler }
}

/** Put it in `mcpServers`, and its tools are named `mcp__<key>__<tool>`. Any number of queries may share it. */
export function createSdkMcpServer(options: SdkMcpServerOptions): McpSdkServerConfigWithInstance {
  const connect = async (transport: never): Promise<void> =>
    (await import('./tool-server.ts')).toolServer(options).connect(transport)
  return { type: 'sdk', name: options.name, instance: { connect } }
}
