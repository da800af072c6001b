import type { McpServerConfig } from './mcp.ts'
import type { SDKMessage, SDKUserMessage } from './messages.ts'
import type { Settings } from './options.ts'
import type { PermissionMode } from './permissions.ts'

export type SlashCommand = { name: string; aliases?: string[]; description: string; argumentHint: string }
export type AgentInfo = { name: string; description: string; model?: string }
export type ModelInfo = { value: string; displayName: string; description: string; resolvedModel: string }
export type AccountInfo = { apiKeySource: string }

export type InitializationResult = {
  commands: SlashCommand[]
  agents: AgentInfo[]
  models: ModelInfo[]
  output_style: string
  available_output_styles: string[]
  account: AccountInfo
}

export type McpServerStatus = {
  name: string
  status: 'connected' | 'failed' | 'needs-auth' | 'pending' | 'disabled'
  scope: string
  serverInfo?: { name: string; version: string }
  error?: string
  tools: { name: string; description: string }[]
}

export type McpSetServersResult = { added: string[]; removed: string[]; errors: Record<string, string> }

export type RewindFilesResult = {
  canRewind: boolean
  error?: string
  filesChanged?: string[]
  /** Files that someone has changed since. They are left as they are. */
  conflicts?: { path: string; reason: string }[]
}

export type ReadFileResult = { contents: string; absPath: string; truncated?: boolean; encoding?: 'base64' }

export type ContextUsage = {
  categories: { name: string; tokens: number }[]
  memoryFiles: { path: string; tokens: number }[]
  mcpTools: { name: string; tokens: number }[]
  totalTokens: number
  maxTokens: number
  rawMaxTokens: number
  percentage: number
  model: string
  isAutoCompactEnabled: boolean
  autoCompactThreshold: number
}

export type Prompts = string | AsyncIterable<SDKUserMessage> | Iterable<SDKUserMessage>

/** A running conversation. Leaving a `for await` loop early ends it. */
export interface Query extends AsyncGenerator<SDKMessage, void> {
  /** Ends the running turn. Prompts that are waiting then run. */
  interrupt(): Promise<{ still_queued: string[] }>
  setPermissionMode(mode: PermissionMode): Promise<void>
  /** Holds from the next request. Without a name, goes back to the model of the start. */
  setModel(model?: string): Promise<void>
  setMaxThinkingTokens(tokens: number | null): Promise<void>
  /** Replaces top-level keys of the `settings` option; `null` removes one. */
  applyFlagSettings(settings: Settings): Promise<void>
  initializationResult(): Promise<InitializationResult>
  supportedCommands(): Promise<SlashCommand[]>
  supportedModels(): Promise<ModelInfo[]>
  supportedAgents(): Promise<AgentInfo[]>
  accountInfo(): Promise<AccountInfo>
  mcpServerStatus(): Promise<McpServerStatus[]>
  reconnectMcpServer(name: string): Promise<void>
  toggleMcpServer(name: string, enabled: boolean): Promise<void>
  /** Replaces the in-process servers, and those of an earlier call. */
  setMcpServers(servers: Record<string, McpServerConfig>): Promise<McpSetServersResult>
  /** Puts files back as they were before the prompt of this `uuid`. */
  rewindFiles(userMessageId: string, options?: { dryRun?: boolean }): Promise<RewindFilesResult>
  getContextUsage(): Promise<ContextUsage>
  /** `null` for a file that is missing, or that the model could not read without asking. */
  readFile(path: string, options?: { maxBytes?: number; encoding?: 'utf-8' | 'base64' }): Promise<ReadFileResult | null>
  stopTask(taskId: string): Promise<void>
  /** Sends more prompts. The conversation lasts until every stream of them has ended. */
  streamInput(prompts: Prompts): Promise<void>
  /** Ends the conversation, its commands and its servers. */
  close(): Promise<void>
}

/** A conversation that has started, and waits for its prompt. */
export interface WarmQuery {
  query(prompt: Prompts): Query
  close(): Promise<void>
}

export type SDKSessionInfo = {
  sessionId: string
  /** The title, or else the first prompt. */
  summary: string
  lastModified: number
  fileSize: number
  customTitle?: string
  firstPrompt?: string
}

export type SessionMessage = {
  type: 'user' | 'assistant'
  uuid: string
  session_id: string
  message: unknown
  parent_tool_use_id: null
}

export type SessionLookup = {
  /** The project. By default, the current folder. */
  dir?: string
  /** Says where home is. By default, the process's. */
  env?: Record<string, string | undefined>
  limit?: number
  offset?: number
}
