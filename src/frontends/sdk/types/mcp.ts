export type McpStdioServerConfig = { type?: 'stdio'; command: string; args?: string[]; env?: Record<string, string> }
export type McpHttpServerConfig = { type: 'http'; url: string; headers?: Record<string, string> }
export type McpSSEServerConfig = { type: 'sse'; url: string; headers?: Record<string, string> }

/** From `createSdkMcpServer`. `instance` may also be an `McpServer` of the MCP SDK, which serves one query at a time. */
export type McpSdkServerConfigWithInstance = {
  type: 'sdk'
  name: string
  instance: { connect(transport: never): Promise<void> }
}

export type McpServerConfig =
  McpStdioServerConfig | McpHttpServerConfig | McpSSEServerConfig | McpSdkServerConfigWithInstance

/** The part of a Standard Schema that says what it accepts. */
type Typed<Value = unknown> = { readonly '~standard': { readonly types?: { readonly output: Value } } }

/** An object of Zod 4 schemas, or one schema of any library that has Standard JSON Schema. */
export type ToolSchema = Typed | Record<string, Typed>

export type ToolInput<Schema> =
  Schema extends Typed<infer Value>
    ? Value
    : { [Key in keyof Schema]: Schema[Key] extends Typed<infer Value> ? Value : never }

export type CallToolResult = {
  content: (
    | { type: 'text'; text: string }
    | { type: 'image' | 'audio'; data: string; mimeType: string }
    | { type: 'resource'; resource: { uri: string; mimeType?: string; text?: string; blob?: string } }
    | { type: 'resource_link'; uri: string; name: string; mimeType?: string }
  )[]
  structuredContent?: Record<string, unknown>
  isError?: boolean
}

export type ToolExtras = {
  annotations?: {
    title?: string
    readOnlyHint?: boolean
    destructiveHint?: boolean
    idempotentHint?: boolean
    openWorldHint?: boolean
  }
  searchHint?: string
  /** Keeps the tool in the model's list when others are left to be searched for. */
  alwaysLoad?: boolean
}

export interface SdkMcpToolDefinition<Input = unknown> extends ToolExtras {
  name: string
  description: string
  inputSchema: ToolSchema
  /** If it throws, the model is told that the call failed, and why. */
  handler(input: Input, context: { signal: AbortSignal }): Promise<CallToolResult> | CallToolResult
}

export type SdkMcpServerOptions = {
  name: string
  version?: string
  instructions?: string
  tools?: SdkMcpToolDefinition[]
  alwaysLoad?: boolean
}

export type ElicitationRequest = {
  serverName: string
  message: string
  mode: 'form' | 'url'
  url?: string
  elicitationId?: string
  requestedSchema?: Record<string, unknown>
}

export type ElicitationResult = { action: 'accept' | 'decline' | 'cancel'; content?: Record<string, unknown> }

export type OnElicitation = (
  request: ElicitationRequest,
  context: { signal: AbortSignal },
) => Promise<ElicitationResult> | ElicitationResult
