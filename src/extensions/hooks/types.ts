import type { Env } from '../../base/env.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { HookEvent } from '../../setup/hooks/events.ts'
import type { Hook, Setup, ToolPattern } from '../../setup/types.ts'

/** What running hooks needs from the conversation around it. */
export interface HookServices {
  /** The current one: it is replaced when files change. */
  setup(): Setup
  /** For hooks' processes. */
  env(): Env
  /** A private folder of this conversation, made on first use. */
  outputDir(): string
  /** One question to a model, the small one unless named. Throws if it fails. */
  askModel(system: string, prompt: string, model: string | undefined, signal: AbortSignal): Promise<string>
  /** Runs an agent with tools until it hands over a value that fits `schema`. Throws if it does not. */
  askAgent(prompt: string, schema: object, model: string | undefined, signal: AbortSignal): Promise<unknown>
  /** Resolves to the result's text. Throws if the server is down or the tool fails. */
  callMcpTool(server: string, tool: string, input: JsonObject, signal: AbortSignal): Promise<string>
  /** Text from an `async` hook for the model's next turn. `wake` starts a turn if none is running. */
  deliver(text: string, wake: boolean): void
  /** The run ends with its one task, so there will be no idle model for an `asyncRewake` hook to wake. */
  singleTask?: boolean
  /** Called when a hook starts, and again, with `result`, when it ends. */
  onRun(run: HookRun): void
  /** A failure or a `systemMessage`, for the user. */
  warn(text: string): void
}

/** One moment at which hooks may fire. */
export interface Occasion {
  event: HookEvent
  /** The event's JSON, common fields included. Built only if a hook matches. */
  input(): JsonObject
  /** What matchers are tested against. */
  subject?: string
  /** Every hook in force for the agent in question, of any event. */
  hooks: readonly Hook[]
  /** Where commands start: the launch folder, or the agent's worktree. */
  directory: string
  /** The conversation so far as text, cut to a length that a small model can read. */
  log(): Promise<string>
  /** Tests a hook's `if`. Present on tool events alone. */
  fits?(pattern: ToolPattern): boolean
  signal?: AbortSignal
}

/** The answers of all matching hooks, merged. */
export interface HookVerdict {
  /** Why the action is refused, or the feedback of a hook on an event that cannot refuse. */
  block?: string
  /** Set by `continue: false`: the turn ends, with this reason for the user. */
  halt?: string
  /** On PreToolUse and PermissionRequest. A refusal is `block`; a guard that could not run gives `ask`. */
  permission?: { behavior: 'allow' | 'ask' | 'defer'; reason?: string }
  updatedInput?: JsonObject
  /** For the model. */
  context: string[]
  /** The other fields of `hookSpecificOutput` (and of a PermissionRequest `decision`), such as `updatedToolOutput`. */
  output: JsonObject
}

export interface HookRun {
  id: string
  event: HookEvent
  /** The command, address or prompt. */
  label: string
  subject?: string
  statusMessage?: string
  origin: Hook['origin']
  result?: {
    verdict: 'ok' | 'allow' | 'ask' | 'defer' | 'block' | 'halt' | 'error' | 'timeout' | 'cancelled'
    durationMs: number
    exitCode?: number
    stdout: string
    stderr: string
  }
}

/** What a handler of any type gives back, in the terms of a command. */
export interface Reply {
  /** `unavailable`: it could not be started or reached, so it never judged the event. */
  ending: 'answered' | 'unavailable' | 'timeout' | 'cancelled'
  code: number
  stdout: string
  /** For an `unavailable` handler, the cause. */
  stderr: string
}

/** One hook, about to run. */
export interface Invocation {
  hook: Hook
  input: JsonObject
  directory: string
  log: Occasion['log']
  timeoutMs: number
  signal?: AbortSignal
  /** The hook's `CLAUDE_ENV_FILE`, on events that have one. */
  envFile?: string
  services: HookServices
}

/** What one hook's reply means. */
export interface Answer extends HookVerdict {
  /** For the user: what went wrong with the hook. */
  failure?: string
  systemMessage?: string
}
