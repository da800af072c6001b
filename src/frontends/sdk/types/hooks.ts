import type { PermissionResult, PermissionUpdate } from './permissions.ts'

export type BaseHookInput = {
  session_id: string
  transcript_path: string
  cwd: string
  permission_mode?: string
  prompt_id?: string
  agent_id?: string
  agent_type?: string
}

type Call = { tool_name: string; tool_input: Record<string, unknown>; tool_use_id: string }
type Stopping = { stop_hook_active: boolean; last_assistant_message?: string }

/** What each event adds to the common input. */
type EventFields = {
  PreToolUse: Call
  PostToolUse: Call & { tool_response: unknown; duration_ms?: number }
  PostToolUseFailure: Call & { error: string; is_interrupt?: boolean; duration_ms?: number }
  PostToolBatch: { tool_calls: (Call & { tool_response?: unknown })[] }
  PermissionRequest: Omit<Call, 'tool_use_id'> & { permission_suggestions?: PermissionUpdate[] }
  UserPromptSubmit: { prompt: string }
  UserPromptExpansion: { expansion_type: string; command_name: string; command_args: string; prompt: string }
  SessionStart: { source: 'startup' | 'resume' | 'clear' | 'compact' | 'fork'; model?: string }
  SessionEnd: { reason: string }
  Setup: { trigger: 'init' | 'maintenance' }
  Stop: Stopping
  StopFailure: { error: string; error_details?: string }
  SubagentStart: { agent_id: string; agent_type: string }
  SubagentStop: Stopping & { agent_id: string; agent_type: string; agent_transcript_path: string }
  Notification: { message: string; notification_type: string; title?: string }
  PreCompact: { trigger: 'manual' | 'auto'; custom_instructions: string | null }
  PostCompact: { trigger: 'manual' | 'auto'; compact_summary: string }
} & Record<
  | 'InstructionsLoaded'
  | 'MessageDisplay'
  | 'ConfigChange'
  | 'CwdChanged'
  | 'DirectoryAdded'
  | 'FileChanged'
  | 'WorktreeCreate'
  | 'WorktreeRemove'
  | 'PreModelSwitch'
  | 'PostModelSwitch'
  | 'Elicitation'
  | 'ElicitationResult',
  Record<string, unknown>
>

export type HookEvent = keyof EventFields

export type HookInput<Event extends HookEvent = HookEvent> = {
  [Each in Event]: BaseHookInput & { hook_event_name: Each } & EventFields[Each]
}[Event]

export type PreToolUseHookInput = HookInput<'PreToolUse'>
export type PostToolUseHookInput = HookInput<'PostToolUse'>
export type PostToolUseFailureHookInput = HookInput<'PostToolUseFailure'>
export type PermissionRequestHookInput = HookInput<'PermissionRequest'>
export type UserPromptSubmitHookInput = HookInput<'UserPromptSubmit'>
export type SessionStartHookInput = HookInput<'SessionStart'>
export type SessionEndHookInput = HookInput<'SessionEnd'>
export type StopHookInput = HookInput<'Stop'>
export type SubagentStartHookInput = HookInput<'SubagentStart'>
export type SubagentStopHookInput = HookInput<'SubagentStop'>
export type NotificationHookInput = HookInput<'Notification'>
export type PreCompactHookInput = HookInput<'PreCompact'>

/** What a command hook would print. */
export type HookJSONOutput = {
  continue?: boolean
  stopReason?: string
  suppressOutput?: boolean
  systemMessage?: string
  decision?: 'approve' | 'block'
  reason?: string
  async?: true
  asyncTimeout?: number
  hookSpecificOutput?: {
    hookEventName: HookEvent
    additionalContext?: string
    permissionDecision?: 'allow' | 'deny' | 'ask' | 'defer'
    permissionDecisionReason?: string
    updatedInput?: Record<string, unknown>
    updatedToolOutput?: unknown
    decision?: PermissionResult
    [field: string]: unknown
  }
}

export type HookCallback<Event extends HookEvent = HookEvent> = (
  input: HookInput<Event>,
  toolUseID: string | undefined,
  context: { signal: AbortSignal },
) => Promise<HookJSONOutput | undefined> | HookJSONOutput | undefined

export type HookCallbackMatcher<Event extends HookEvent = HookEvent> = {
  matcher?: string
  hooks: HookCallback<Event>[]
  /** In seconds. */
  timeout?: number
  onFailure?: 'block' | 'continue'
}

export type Hooks = { [Event in HookEvent]?: HookCallbackMatcher<Event>[] }
