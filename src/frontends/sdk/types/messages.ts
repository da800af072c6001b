// The messages of stream-json and of `query()`. This folder is published as it is, so it imports nothing from outside.
import type { PermissionMode } from './permissions.ts'

export type TextBlock = { type: 'text'; text: string }
export type MediaBlock = { type: 'image' | 'document'; source: { type: 'base64'; media_type: string; data: string } }
export type ToolUseBlock = { type: 'tool_use'; id: string; name: string; input: Record<string, unknown> }
export type ToolResultBlock = {
  type: 'tool_result'
  tool_use_id: string
  content: string | (TextBlock | MediaBlock)[]
  is_error?: boolean
}
export type ThinkingBlock =
  { type: 'thinking'; thinking: string; signature: string } | { type: 'redacted_thinking'; data: string }
export type ContentBlock = TextBlock | MediaBlock | ToolUseBlock | ToolResultBlock | ThinkingBlock

export type Usage = {
  input_tokens: number
  output_tokens: number
  cache_creation_input_tokens: number
  cache_read_input_tokens: number
  server_tool_use: { web_search_requests: number; web_fetch_requests: number }
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number }
  service_tier: string
}

export type ModelUsage = {
  inputTokens: number
  outputTokens: number
  cacheReadInputTokens: number
  cacheCreationInputTokens: number
  webSearchRequests: number
  costUSD: number
  contextWindow: number
  maxOutputTokens: number
}

/** In the form of Anthropic's stream, whatever the provider. */
export type StreamEvent =
  | { type: 'message_start'; message: { id: string; model: string } }
  | { type: 'content_block_start'; index: number; content_block: ContentBlock }
  | {
      type: 'content_block_delta'
      index: number
      delta:
        | { type: 'text_delta'; text: string }
        | { type: 'thinking_delta'; thinking: string }
        | { type: 'signature_delta'; signature: string }
        | { type: 'input_json_delta'; partial_json: string }
    }
  | { type: 'content_block_stop'; index: number }
  | { type: 'message_delta'; delta: { stop_reason: string | null }; usage?: Partial<Usage> }
  | { type: 'message_stop' }

type Stamp = { uuid: string; session_id: string; timestamp?: string }
/** The call that started the subagent, or `null` for the main agent. */
type Thread = { parent_tool_use_id: string | null }
type System<Subtype extends string, Fields> = Stamp & { type: 'system'; subtype: Subtype } & Fields
type HookRun = { hook_id: string; hook_name: string; hook_event: string }

/** A prompt on its way in, or a tool's result on its way out. */
export type SDKUserMessage = Partial<Stamp & Thread> & {
  type: 'user'
  message: { role: 'user'; content: string | (TextBlock | MediaBlock | ToolResultBlock)[] }
  /** The tool's structured output. */
  tool_use_result?: unknown
  isReplay?: true
  /** `now` interrupts the running turn, `next` joins it at its next step, and `later` waits for a turn of its own. */
  priority?: 'now' | 'next' | 'later'
  /** With `false`, no turn starts: the content goes with the next prompt. */
  shouldQuery?: boolean
  /** No slash command or `@` mention in it is expanded. */
  client_composed?: boolean
}

export type SDKAssistantMessage = Stamp &
  Thread & {
    type: 'assistant'
    /** The kind of failure, in the message that reports a failed request. */
    error?: string
    /** A reply comes as one message for each of its blocks, all with the same `message.id`. */
    message: {
      id: string
      type: 'message'
      role: 'assistant'
      model: string
      content: ContentBlock[]
      stop_reason: string | null
      stop_sequence: null
      usage: Usage
    }
  }

export type SDKPartialAssistantMessage = Stamp & Thread & { type: 'stream_event'; event: StreamEvent }

export type SDKPermissionDenial = { tool_name: string; tool_use_id: string; tool_input: Record<string, unknown> }

type Result = Stamp & {
  type: 'result'
  is_error: boolean
  stop_reason: string | null
  terminal_reason: string
  num_turns: number
  duration_ms: number
  duration_api_ms: number
  /** Of the whole conversation. */
  total_cost_usd: number
  /** Present once a model of unknown price has been used, so that the total is too low. */
  cost_known?: false
  usage: Usage
  modelUsage: Record<string, ModelUsage>
  permission_denials: SDKPermissionDenial[]
  /** Of the prompt that began the turn. */
  user_message_uuid?: string
}

/** A failed request has this subtype too: look at `is_error`. */
export type SDKResultSuccess = Result & {
  subtype: 'success'
  result: string
  structured_output?: unknown
  api_error_status: number | null
  deferred_tool_use?: Omit<ToolUseBlock, 'type'>
}

export type SDKResultError = Result & {
  subtype: 'error_max_turns' | 'error_max_budget_usd' | 'error_max_structured_output_retries' | 'error_during_execution'
  errors: string[]
}

export type SDKResultMessage = SDKResultSuccess | SDKResultError

export type SDKSystemMessage = System<
  'init',
  {
    cwd: string
    model: string
    permissionMode: PermissionMode
    tools: string[]
    mcp_servers: { name: string; status: string }[]
    slash_commands: string[]
    skills: string[]
    agents: string[]
    plugins: { name: string; path: string; source: string }[]
    plugin_errors?: { plugin: string; type: string; message: string; path: string }[]
    mcp_server_errors?: { name: string; type: string; message: string }[]
    output_style: string
    apiKeySource: string
    capabilities: string[]
    /** The release of Claude Code whose protocol this is. Hosts choose features by it. */
    claude_code_version: string
    reins_version: string
  }
>

export type SDKCompactBoundaryMessage = System<
  'compact_boundary',
  { compact_metadata: { trigger: 'manual' | 'auto'; pre_tokens: number } }
>

export type SessionState = 'idle' | 'running' | 'requires_action'

export type SDKMessage =
  | SDKSystemMessage
  | SDKAssistantMessage
  | (SDKUserMessage & Stamp & Thread)
  | SDKPartialAssistantMessage
  | SDKResultMessage
  | SDKCompactBoundaryMessage
  | System<'status', { status: 'compacting' | null; permissionMode?: PermissionMode }>
  | System<'informational', { content: string; level: 'info' | 'warning'; prevent_continuation?: boolean }>
  | System<
      'api_retry',
      { attempt: number; max_retries: number; retry_delay_ms: number; error_status: number | null; error: string }
    >
  | System<'permission_denied', { tool_name: string; tool_use_id: string; message: string; agent_id?: string }>
  | System<'hook_started', HookRun>
  | System<
      'hook_response',
      HookRun & {
        stdout: string
        stderr: string
        output: string
        exit_code?: number
        outcome: 'success' | 'error' | 'cancelled'
      }
    >
  | System<
      'task_started',
      { task_id: string; tool_use_id: string; description: string; task_type: string; is_backgrounded: boolean }
    >
  | System<
      'task_notification',
      {
        task_id: string
        tool_use_id: string
        status: 'completed' | 'failed' | 'stopped'
        output_file: string
        summary: string
      }
    >
  | System<
      'task_progress',
      {
        task_id: string
        tool_use_id: string
        description: string
        last_tool_name?: string
        usage: { total_tokens: number; tool_uses: number; duration_ms: number }
      }
    >
  | System<'task_updated', { task_id: string; patch: { status: 'completed' | 'failed' | 'killed'; end_time: number } }>
  | System<'background_tasks_changed', { tasks: { task_id: string; task_type: string; description: string }[] }>
  | System<'session_state_changed', { state: SessionState; sdk_host_only?: boolean }>
  | (Stamp & { type: 'conversation_reset'; new_conversation_id: string })
