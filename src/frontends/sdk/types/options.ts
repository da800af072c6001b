import type { Hooks } from './hooks.ts'
import type { McpServerConfig, OnElicitation } from './mcp.ts'
import type { CanUseTool, PermissionMode } from './permissions.ts'

export type EffortLevel = 'low' | 'medium' | 'high' | 'xhigh' | 'max'
export type SettingSource = 'user' | 'project' | 'local'
export type Settings = Record<string, unknown>
export type OutputFormat = { type: 'json_schema'; schema: Record<string, unknown> }

export type ThinkingConfig =
  | { type: 'adaptive'; display?: string }
  | { type: 'enabled'; budgetTokens?: number; display?: string }
  | { type: 'disabled' }

export type AgentDefinition = {
  description: string
  prompt: string
  tools?: string[]
  disallowedTools?: string[]
  model?: string
  effort?: EffortLevel
  permissionMode?: PermissionMode
  maxTurns?: number
  skills?: string[]
  mcpServers?: (string | Record<string, McpServerConfig>)[]
  initialPrompt?: string
  background?: boolean
  memory?: 'user' | 'project' | 'local'
  omitClaudeMd?: boolean
}

export interface Options {
  cwd?: string
  /** Replaces the process's environment: keys, `HOME` and `PATH` are all read from it. */
  env?: Record<string, string | undefined>
  /** Aborting ends the run and its children, and the query throws `AbortError`. */
  abortController?: AbortController
  /** Gets the warnings that the command line would print. They also come as `informational` messages. */
  stderr?: (text: string) => void
  /** Logs calls, hooks and requests to the process's stderr, or to `debugFile`. */
  debug?: boolean
  debugFile?: string

  /** An alias, an id, or `provider/id`. */
  model?: string
  fallbackModel?: string
  effort?: EffortLevel
  thinking?: ThinkingConfig
  maxThinkingTokens?: number
  betas?: string[]
  /** There is none by default. The preset is the command line's. */
  systemPrompt?: string | { type: 'preset'; preset: 'claude_code'; append?: string; excludeDynamicSections?: boolean }
  outputFormat?: OutputFormat
  maxTurns?: number
  maxBudgetUsd?: number

  /** The built-in tools that exist. */
  tools?: string[] | { type: 'preset'; preset: 'claude_code' }
  /** Rules such as `Edit` or `Bash(git *)` for what runs unasked. Without any, the agent can only read. */
  allowedTools?: string[]
  /** Another spelling of `allowedTools`. */
  allowTools?: string[]
  disallowedTools?: string[]
  /** `manual` and `auto` run as `default`. */
  permissionMode?: PermissionMode | 'manual' | 'auto'
  /** Needed for the mode `bypassPermissions`. */
  allowDangerouslySkipPermissions?: boolean
  canUseTool?: CanUseTool
  /** An MCP tool that answers in place of `canUseTool`. */
  permissionPromptToolName?: string
  additionalDirectories?: string[]
  sandbox?: Settings
  /** Runs the project's hooks, servers and grants, as `--trust` does. */
  trust?: boolean

  /** All three by default. `CLAUDE.md` needs `project`. */
  settingSources?: SettingSource[]
  /** The settings, or the path of a file. */
  settings?: string | Settings
  managedSettings?: Settings
  hooks?: Hooks
  mcpServers?: Record<string, McpServerConfig>
  strictMcpConfig?: boolean
  onElicitation?: OnElicitation
  agents?: Record<string, AgentDefinition>
  /** Runs the whole conversation as this agent. */
  agent?: string
  /** The skills that the model is offered and may use unasked. */
  skills?: string[] | 'all'
  plugins?: { type: 'local'; path: string }[]

  continue?: boolean
  resume?: string
  /** Drops what follows this message of the resumed conversation. */
  resumeSessionAt?: string
  forkSession?: boolean
  sessionId?: string
  title?: string
  persistSession?: boolean

  includePartialMessages?: boolean
  includeHookEvents?: boolean
  forwardSubagentText?: boolean
  /** Of the command line's flags, `replay-user-messages` and `bare` are known. */
  extraArgs?: Record<string, string | null>

  /** No effect: checkpoints are always taken, unless the settings turn them off. */
  enableFileCheckpointing?: boolean
  /** No effect: no program is started. */
  pathToClaudeCodeExecutable?: string
  /** No effect. */
  executable?: string
  /** No effect. */
  executableArgs?: string[]
}
