import { type CallToolResult, McpServer, type StandardSchemaWithJSON } from '@modelcontextprotocol/server'
import type { SdkMcpServerOptions } from './types/mcp.ts'

export function toolServer(options: SdkMcpServerOptions): McpServer {
  const { name, version = '1.0.0', instructions, tools = [] } = options
  const server = new McpServer({ name, version }, { instructions })
  for (const tool of tools) {
    const { description, annotations, alwaysLoad = options.alwaysLoad, searchHint } = tool
    const _meta = { 'anthropic/alwaysLoad': alwaysLoad, 'anthropic/searchHint': searchHint }
    const config = { description, annotations, _meta, inputSchema: tool.inputSchema as StandardSchemaWithJSON }
    server.registerTool(
      tool.name,
      config,
      async (input, { mcpReq }) => (await tool.handler(input, { signal: mcpReq.signal })) as CallToolResult,
    )
  }
  return server
}
