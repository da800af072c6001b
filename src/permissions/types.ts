import type { Env } from '../base/env.ts'
import type { JsonObject } from '../base/schema.ts'
import type { Settings } from '../setup/settings/schema.ts'
import type { Behavior, PermissionMode, Places, Rule, ToolPattern } from '../setup/types.ts'

/** What a call would touch, as its tool describes it before it runs. Paths are absolute. */
export type Access =
  /** For a folder, the tool itself leaves out the files that may not be read. */
  | { kind: 'read'; path: string }
  | { kind: 'edit'; path: string }
  | { kind: 'shell'; command: string; unsandboxed?: boolean }
  | { kind: 'fetch'; url: string }
  /** Needs approval, as an MCP tool or a web search does. Rules' specifiers match `subject`. */
  | { kind: 'external'; readOnly: boolean; subject?: string }
  /** Changes nothing by itself, so it runs unless a rule objects. Rules' specifiers match `subject`. */
  | { kind: 'internal'; subject?: string }
  /** The call is a question to the user: nothing else can approve it. */
  | { kind: 'question' }

export interface Call {
  tool: string
  input: JsonObject
  access: Access
}

export interface Policy {
  mode: PermissionMode
  rules: readonly Rule[]
  /** Each list is one agent's `tools`. A call must fit every list, whatever the rules and the mode say. */
  limits: readonly (readonly ToolPattern[])[]
  /** The launch folder, or the agent's worktree. Relative paths in rules start here. */
  root: string
  /** Where the shell is now. */
  cwd: string
  extraDirs: readonly string[]
  /** Our own folders for this conversation: saved output to read, agents' memory to keep. */
  ownDirs: { readable: readonly string[]; writable: readonly string[] }
  places: Places
  settings: Settings
  env: Env
  /** Whether shell commands run inside the sandbox. */
  sandboxed: boolean
  /** Whether the user has vouched for the project. */
  trusted?: boolean
}

export interface Decision {
  behavior: Behavior
  /** One sentence, for the user and the model alike. It names the part and the rule that decided. */
  reason: string
  rule?: Rule
  /** For `ask`: a hook's approval does not lift it. */
  insistent?: boolean
  /** For `ask`: allow rules that would spare the same question next time. */
  suggestions: ToolPattern[]
  /** Whether the call is known to change nothing, and so may run beside others and needs no checkpoint. */
  readOnly: boolean
  /** For a shell command, the verdict on each simple command in it. */
  parts?: { text: string; behavior: Behavior; reason: string; rule?: Rule }[]
}
