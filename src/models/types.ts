// What the rest of Reins knows about models. Messages have Anthropic's shape; each wire adapter converts from it.
import type { Env } from '../base/env.ts'
import type { JsonObject } from '../base/schema.ts'

export interface TextBlock {
  type: 'text'
  text: string
}

export interface MediaBlock {
  type: 'image' | 'document'
  source: { type: 'base64'; media_type: string; data: string }
}

export interface ToolUseBlock {
  type: 'tool_use'
  id: string
  name: string
  input: JsonObject
}

export interface ToolResultBlock {
  type: 'tool_result'
  tool_use_id: string
  content: string | InputBlock[]
  is_error?: boolean
}

/** Valid only for the model that made it, and only while everything before it is unchanged. */
export type ThinkingBlock =
  { type: 'thinking'; thinking: string; signature: string } | { type: 'redacted_thinking'; data: string }

/** What a user or a tool can show the model. */
export type InputBlock = TextBlock | MediaBlock
export type Block = InputBlock | ToolUseBlock | ToolResultBlock | ThinkingBlock

/** Never changed once made, so adapters may keep its encoded form. Neighbours may share a role. */
export interface Message {
  readonly role: 'user' | 'assistant'
  readonly content: readonly Block[]
  /** The `Model.name` that wrote an assistant message. Its thinking goes back to that model alone. */
  readonly author?: string
}

export interface ToolSpec {
  name: string
  description: string
  input_schema: object
}

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const
export type Effort = (typeof EFFORTS)[number]

export interface Usage {
  input_tokens: number
  output_tokens: number
  cache_creation_input_tokens: number
  cache_read_input_tokens: number
  server_tool_use?: { web_search_requests: number }
}

export interface Model {
  /** What `resolve` turns back into this model: `provider/id`, or the bare id for Anthropic. */
  name: string
  provider: string
  /** As sent on the wire. */
  id: string
  contextWindow: number
  maxOutputTokens: number
}

export interface ModelRequest {
  /** `system`, `tools` and `messages` keep their identity from one request of a conversation to the next. */
  system: string
  tools: readonly ToolSpec[]
  messages: readonly Message[]
  effort?: Effort
  /** A fixed budget in tokens; 0 turns thinking off where the model allows it. */
  thinkingBudget?: number
  /** Tried in order when the model is overloaded or unavailable. */
  fallbacks?: readonly Model[]
  signal: AbortSignal
  onProgress?(progress: ModelProgress): void
  /** A fast stream may be read as seldom as this. */
  batchMs?: number
}

export type ModelProgress =
  /** In the form of Anthropic's stream, whatever the provider. */
  | { type: 'stream'; event: StreamEvent }
  /** Whatever was streamed before this is void. */
  | { type: 'retry'; attempt: number; maxRetries: number; delayMs: number; failure: ModelFailure }
  | { type: 'notice'; text: string }

export interface StreamEvent {
  type: string
  index?: number
  content_block?: Block
  delta?: { type?: string; text?: string; thinking?: string; partial_json?: string }
}

export type StopReason =
  'end_turn' | 'stop_sequence' | 'tool_use' | 'max_tokens' | 'pause_turn' | 'refusal' | 'model_context_window_exceeded'

export interface Reply {
  /** Unique, even where the provider's is not. */
  id: string
  /** The model that answered, which may be a fallback. */
  model: Model
  /** Complete blocks only: no blank text, and no tool call that was cut off. May be empty. */
  content: Block[]
  /** Why a call's arguments could not be read, by call id. Such a call has an empty `input` and must not run. */
  malformedCalls?: Record<string, string>
  stopReason: StopReason
  usage: Usage
  /** Absent when the price is unknown. */
  costUsd?: number
  requestId?: string
}

export type FailureKind =
  | 'authentication_failed'
  | 'billing_error'
  | 'rate_limit'
  | 'overloaded'
  | 'invalid_request'
  | 'model_not_found'
  | 'server_error'
  | 'context_overflow'
  | 'aborted'
  | 'unknown'

export interface ModelFailure {
  kind: FailureKind
  /** Written for the user, with the fix where there is one. */
  message: string
  status?: number
  /** On overflow, the real window, if the server named it. */
  contextWindow?: number
}

export type ModelOutcome = { ok: true; reply: Reply } | { ok: false; failure: ModelFailure }

export interface WebQuery {
  query: string
  allowedDomains?: readonly string[]
  blockedDomains?: readonly string[]
}

export type WebSearchOutcome =
  { ok: true; summary: string; hits: { title: string; url: string }[] } | { ok: false; failure: ModelFailure }

export interface ModelsOptions {
  env: Env
  /** Where `apiKeyHelper` runs. */
  cwd: string
  /** Holds `settings.json` (providers, aliases) and caches. */
  reinsDir: string
  /** The name that the user chose for the main model, if any. */
  model?: string
  apiKeyHelper?: string
  betas?: readonly string[]
  /** Called for every reply, whoever asked for it, so that nothing escapes the accounts. */
  onReply?(reply: Reply, durationMs: number): void
  /** Asked within `main` and `resolve`, before a `local/…` model installs or downloads anything. Absent means no. */
  confirm?(question: string): Promise<boolean>
  /** `totalBytes` is 0 while the size is unknown. */
  onDownload?(progress: { label: string; doneBytes: number; totalBytes: number }): void
}

export interface Models {
  /** The model to use when none is named. Throws `UserError` for a name that cannot be used. */
  main(): Promise<Model>
  /** An alias, an id or `provider/id`. Aliases never lead away from the provider of `main` unless the user mapped them. */
  resolve(name: string, main: Model): Promise<Model>
  /** Retries and falls back by itself. Never rejects. */
  ask(model: Model, request: ModelRequest): Promise<ModelOutcome>
  /** Where the key comes from (a variable's name, `apiKeyHelper` or `none`), or how to get going without one. */
  credentials(model: Model): { ok: true; source: string } | { ok: false; help: string }
  /** Keeps a key in Reins's folder, for use when no variable gives one. It holds at once. */
  saveKey(provider: string, key: string): Promise<void>
  /** Makes this the model of later runs that name none. */
  saveDefault(model: Model): Promise<void>
  /** Variables that hold provider keys. They are kept from the model's commands and from servers. */
  secretVariables(): readonly string[]
  canSearch(model: Model): boolean
  search(model: Model, query: WebQuery, signal: AbortSignal): Promise<WebSearchOutcome>
}
