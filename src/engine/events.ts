// The boundary between the engine and its front ends. Everything that crosses it is plain data.
import type { JsonObject } from '../base/schema.ts'
import type { HookRun } from '../extensions/hooks/types.ts'
import type { Elicitation, ElicitationAnswer } from '../extensions/mcp/types.ts'
import type { Effort, InputBlock, ModelFailure, ModelProgress, Reply, ToolUseBlock, Usage } from '../models/types.ts'
import type { Access, Decision } from '../permissions/types.ts'
import type { Behavior, McpServer, PermissionMode, SetupOptions, Trust } from '../setup/types.ts'
import type { Task } from '../tools/tasks.ts'
import type { Hunk, ToolResult } from '../tools/types.ts'

export interface SessionOptions extends SetupOptions {
  model?: string
  fallbackModels?: readonly string[]
  effort?: Effort
  thinkingBudget?: number
  betas?: readonly string[]
  permissionMode?: PermissionMode
  /** Lets a front end switch to `bypassPermissions` later. */
  allowBypass?: boolean
  systemPrompt?: string
  appendSystemPrompt?: string
  appendSubagentPrompt?: string
  /** The built-in tools that exist. All of them, if absent or `['default']`. */
  tools?: readonly string[]
  /** The only skills that the model may choose. All of them, if absent. */
  skills?: readonly string[]
  /** Runs the whole conversation as this agent. */
  agent?: string
  maxTurns?: number
  maxBudgetUsd?: number
  outputSchema?: JsonObject
  /** An id, a title or a transcript's path; `true` takes this folder's newest. */
  resume?: string | true
  /** Drops what follows this message of the resumed conversation. */
  resumeAt?: string
  fork?: boolean
  conversationId?: string
  title?: string
  persist?: boolean
  /** Works in a git worktree of this name; `true` makes one up. */
  worktree?: string | true
  /** Fires the `Setup` hooks first. */
  setupTrigger?: 'init' | 'maintenance'
  /** No prompt will follow, so a turn lasts until its background agents have reported. */
  oneShot?: boolean
}

export interface Prompt {
  content: string | InputBlock[]
  /** Follows the content as it is, such as piped input. */
  attachments?: InputBlock[]
  uuid?: string
  /** Joins a running turn at its next step, instead of waiting for its end. */
  steer?: boolean
  /** No slash command or mention in it is expanded. */
  verbatim?: boolean
  /** The content is a command that the user runs in the shell. It and its output then go to the model. */
  shell?: boolean
}

/** A front end. Where it leaves a question out, the answer is no. */
export interface Host {
  /** Must not throw. */
  emit(event: EngineEvent): void
  /** Whether to send `tool_output` events. */
  watchesOutput?: boolean
  /** Slash commands of its own, to suggest for a misspelt one. */
  commandNames?: readonly string[]
  /** The time between a screen's frames. It has no use for a reply's text more often. */
  frameMs?: number
  /**
   * May be called again before an earlier question is answered, and `isNowAllowed` tells whether that answer has settled
   * this one too. A rejection counts as a refusal.
   */
  approve?(request: ApprovalRequest, signal: AbortSignal, isNowAllowed: () => Promise<boolean>): Promise<ApprovalAnswer>
  elicit?(request: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer>
  trust?(trust: Trust, projectRoot: string): Promise<boolean>
  approveServer?(server: McpServer): Promise<boolean>
  /** Any other yes-or-no question, such as whether a sandboxed command may reach a host. */
  confirm?(question: string): Promise<boolean>
  /** A bell, a title or a desktop notification from a hook. It holds no other sequence. */
  onTerminalSequence?(sequence: string): void
}

export interface ApprovalRequest {
  callId: string
  tool: string
  input: JsonObject
  title: string
  /** Of kind `question` for AskUserQuestion (answer with `answers` in `updatedInput`) and ExitPlanMode. */
  access: Access
  decision: Decision
  /** What "always" would change. Empty when the question cannot be spared. */
  suggestions: PermissionUpdate[]
  diff?: Hunk[]
  subagent?: SubagentTag
}

export type ApprovalAnswer =
  | { behavior: 'allow'; updatedInput?: JsonObject; updatedPermissions?: PermissionUpdate[] }
  /** With `interrupt`, the turn ends too. */
  | { behavior: 'deny'; message?: string; interrupt?: boolean }

/** In the form that hooks and the Agent SDK use. */
export type PermissionUpdate = {
  destination: 'session' | 'cliArg' | 'localSettings' | 'projectSettings' | 'userSettings'
} & (
  | {
      type: 'addRules' | 'replaceRules' | 'removeRules'
      behavior: Behavior
      rules: { toolName: string; ruleContent?: string }[]
    }
  | { type: 'setMode'; mode: PermissionMode }
  | { type: 'addDirectories' | 'removeDirectories'; directories: string[] }
)

export interface SubagentTag {
  id: string
  type: string
  /** The call that started it. */
  callId: string
}

export type EngineEvent = { subagent?: SubagentTag } & (
  | { type: 'turn_start' }
  /** The engine has taken up this prompt. */
  | { type: 'prompt'; uuid: string; content: InputBlock[] }
  | Exclude<ModelProgress, { type: 'notice' }>
  /** `displayText` is what a MessageDisplay hook wants shown in place of the reply's text. */
  | { type: 'reply'; uuid: string; reply: Reply; displayText?: string }
  | { type: 'tool_start'; call: ToolUseBlock; title: string; access: Access }
  | { type: 'tool_output'; callId: string; text: string }
  /** Follows every call, also one that never had a `tool_start` because it was invalid or cancelled. */
  | { type: 'tool_end'; uuid: string; call: ToolUseBlock; result: ToolResult }
  | { type: 'denied'; call: ToolUseBlock; reason: string }
  | { type: 'hook'; run: HookRun }
  | { type: 'task'; task: Task }
  | { type: 'notice'; level: 'info' | 'warning'; text: string }
  /** Of a local model. `totalBytes` is 0 when unknown. */
  | { type: 'download'; label: string; doneBytes: number; totalBytes: number }
  | { type: 'compacting' }
  | { type: 'compacted'; trigger: 'manual' | 'auto'; tokensBefore: number }
  /** Something that `Session.status()` reports has changed. */
  | { type: 'status' }
  /** After a clear, a resume or a rewind: what is on the screen no longer matches the conversation. */
  | { type: 'conversation_changed'; cause: 'clear' | 'resume' | 'rewind' }
  | { type: 'turn_end'; result: TurnResult }
)

/** Why a run of the loop ended. `text` is the answer, or else the cause in the user's terms. */
export type Ending = { text: string } & (
  | { reason: 'completed'; structuredOutput?: unknown }
  /** A built-in command, or a prompt that could not be used: the model was not asked. */
  | { reason: 'local'; failed?: boolean }
  | { reason: 'api_error'; failure: ModelFailure }
  | { reason: 'tool_deferred'; call: ToolUseBlock }
  | {
      reason:
        | 'aborted'
        | 'hook_stopped'
        | 'refusal'
        | 'max_turns'
        | 'budget_exhausted'
        | 'structured_output_retry_exhausted'
        | 'crashed'
    }
)

export const ABORTED: Ending = { reason: 'aborted', text: 'Interrupted.' }

/** A hook that stops or defers the work does what it was set up to do, so that is no failure. */
export function isFailure(ending: Ending): boolean {
  if (ending.reason === 'local') return ending.failed === true
  return ending.reason !== 'completed' && ending.reason !== 'tool_deferred' && ending.reason !== 'hook_stopped'
}

export interface TurnResult {
  ending: Ending
  /** Requests that the main agent made. */
  steps: number
  toolCalls: number
  stopReason?: Reply['stopReason']
  /** Of the main agent, in this turn. */
  usage: Usage
  durationMs: number
  apiDurationMs: number
  denials: ToolUseBlock[]
}
