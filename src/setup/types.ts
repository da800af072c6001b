// The set-up: everything that users configure, from every source, as one plain value.
import type { Env } from '../base/env.ts'
import type { JsonObject } from '../base/schema.ts'
import type { Effort } from '../models/types.ts'
import type { HookEvent } from './hooks/events.ts'
import type { Settings } from './settings/schema.ts'

export type Scope = 'managed' | 'flag' | 'local' | 'project' | 'user' | 'plugin' | 'builtin' | 'session'

export interface Origin {
  scope: Scope
  /** A path, or a flag's name such as `--settings`. */
  file: string
  line?: number
  plugin?: PluginIdentity
}

export interface Problem {
  /** `fatal` stops a run; after an `error` the entry is skipped; a `warning` works; a `note` is for `doctor` alone. */
  severity: 'fatal' | 'error' | 'warning' | 'note'
  file: string
  line?: number
  /** The cause and its consequence. */
  message: string
  fix?: string
  /** The id of the plugin, and the name of the MCP server, that it is about. */
  plugin?: string
  server?: string
  /** The fix as an edit of the file's text, where it is safe to apply unasked. */
  repair?: (text: string) => string
}

export interface Places {
  /** Real path of the folder that Reins was started in. */
  launchDir: string
  /** The git root above it, or else the same folder. */
  projectRoot: string
  home: string
  /** `~/.claude` */
  claudeDir: string
  /** `~/.claude.json` */
  claudeStateFile: string
  /** `~/.reins` */
  reinsDir: string
  managedDir: string
}

export const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]
export type Behavior = 'allow' | 'ask' | 'deny'

/** `Tool` or `Tool(specifier)`, with the tool's name in its canonical spelling. */
export interface ToolPattern {
  tool: string
  specifier?: string
  /** As the user wrote it. */
  text: string
}

export interface Rule extends ToolPattern {
  behavior: Behavior
  /** The folder that a leading `/` in a path stands for. */
  anchor: string
  origin: Origin
}

/** Runs in the host's process. Resolves to what a command hook would print as JSON. */
export type HookCallback = (input: JsonObject, toolUseId: string | undefined, signal: AbortSignal) => Promise<unknown>

export type HookHandler =
  | { type: 'command'; command: string; args?: string[]; shell?: 'bash'; async?: boolean; asyncRewake?: boolean }
  | { type: 'http'; url: string; headers?: Record<string, string>; allowedEnvVars?: string[] }
  | { type: 'mcp_tool'; server: string; tool: string; input?: JsonObject }
  | { type: 'prompt'; prompt: string; model?: string; continueOnBlock?: boolean }
  | { type: 'agent'; prompt: string; model?: string }
  | { type: 'callback'; callback: HookCallback }

export interface Hook {
  event: HookEvent
  /** Absent when the hook matches everything. Tutorial spellings of tool names are already put right. */
  matcher?: string
  if?: ToolPattern
  handler: HookHandler
  timeoutSeconds?: number
  statusMessage?: string
  once?: boolean
  onFailure?: 'block' | 'continue'
  origin: Origin
}

/** A skill or a legacy command. */
export interface Skill {
  /** What follows the slash, namespace included. */
  name: string
  /** Another name that it answers to. */
  alias?: string
  /** With `when_to_use` appended. */
  description: string
  argumentHint?: string
  argumentNames: string[]
  modelInvocable: boolean
  userInvocable: boolean
  allowedTools: ToolPattern[]
  disallowedTools: ToolPattern[]
  model?: string
  effort?: Effort
  /** The agent type to run in, for `context: fork`. */
  forkAgent?: string
  hooks: Hook[]
  /** When set, the model hears of the skill once it touches a matching file. */
  paths?: string[]
  body: string
  directory: string
  origin: Origin
}

export interface AgentDefinition {
  name: string
  description: string
  prompt: string
  /** Absent when the agent inherits its parent's tools. */
  tools?: ToolPattern[]
  disallowedTools: ToolPattern[]
  model?: string
  effort?: Effort
  permissionMode?: PermissionMode
  maxTurns?: number
  skills: string[]
  /** Servers of its own, alive while it runs. */
  mcpServers: McpServer[]
  hooks: Hook[]
  memory?: 'user' | 'project' | 'local'
  background?: boolean
  isolation?: 'worktree'
  color?: string
  initialPrompt?: string
  omitInstructions?: boolean
  origin: Origin
}

export interface OutputStyle {
  name: string
  description: string
  prompt: string
  keepCodingInstructions: boolean
  forced?: boolean
  origin: Origin
}

export interface McpOAuth {
  clientId?: string
  callbackPort?: number
  authServerMetadataUrl?: string
  scopes?: string
}

/** Variables are already expanded, so these may hold secrets: show `McpServer.display` instead. */
export type McpTransport =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string> }
  | {
      type: 'http' | 'sse' | 'ws'
      url: string
      headers: Record<string, string>
      headersHelper?: string
      oauth?: McpOAuth
    }
  /** A server in the host's process. `exchange` delivers one JSON-RPC message and resolves to its answer, if any. */
  | { type: 'sdk'; exchange(message: JsonObject): Promise<JsonObject | undefined> }

export interface McpServer {
  /** `plugin:<plugin>:<server>` for a plugin's. */
  name: string
  transport: McpTransport
  /** The command or address, with no secret in it. */
  display: string
  /** A `.mcp.json` server is `unapproved` until the user has been asked; headless, trust stands for approval. */
  state: 'enabled' | 'disabled' | 'unapproved'
  timeoutMs?: number
  alwaysLoad?: boolean
  origin: Origin
}

export interface LspServer {
  name: string
  command: string
  args: string[]
  env: Record<string, string>
  extensionToLanguage: Record<string, string>
  initializationOptions?: unknown
  settings?: unknown
  workspaceFolder?: string
  startupTimeoutMs?: number
  maxRestarts: number
  diagnostics: boolean
  origin: Origin
}

export interface PluginIdentity {
  name: string
  /** `<name>@<marketplace>` */
  id: string
  root: string
  dataDir: string
  options: Record<string, { value: string; sensitive: boolean }>
}

/** Where one source keeps its parts. `.claude` folders and plugins are both read through this. */
export interface Source {
  scope: Scope
  plugin?: PluginIdentity
  /** Folders of skill folders, or skill folders themselves. */
  skills: string[]
  /** These three take folders or single files. */
  commands: string[]
  agents: string[]
  outputStyles: string[]
  /** Commands that a plugin's manifest names itself, as the Markdown that a command file would hold. */
  namedCommands?: { file: string; text: string; segments: string[] }[]
  hooks: JsonPart[]
  mcpServers: JsonPart[]
  lspServers: JsonPart[]
  /** Default settings, below the user's. */
  settings: JsonPart[]
  bin?: string
}

/** A value inside a JSON file, which can say on what line each of its parts stands. */
export interface JsonPart {
  file: string
  value: unknown
  /** From the root of the file to `value`. */
  path: (string | number)[]
  /** `path` is taken from `value`. */
  lineOf(path: readonly (string | number)[]): number | undefined
}

export interface Trust {
  /** `unneeded`: the project has nothing that runs code or grants access. */
  state: 'unneeded' | 'trusted' | 'untrusted' | 'changed'
  /** What the project would run or grant. While untrusted or changed, none of it is in the set-up. */
  items: TrustItem[]
}

export interface TrustItem {
  /** One line for the user, such as `hook PreToolUse: ./guard.sh`. */
  summary: string
  file: string
  line?: number
  /** Whether it differs from what the user last trusted. */
  isNew: boolean
  /** A hash of the entry's content. Trust is recorded as a list of these. */
  digest: string
  /** For a script: its inode, size and time when it was hashed. */
  version?: string
}

export interface SetupOptions {
  cwd: string
  env: Env
  /** Whether someone can be asked to approve a project's servers. */
  interactive?: boolean
  /** Trusts the project for this run alone. */
  trust?: boolean
  /** Discovers no hooks, skills, agents, plugins, servers or instructions; explicit options still load theirs. */
  bare?: boolean
  settingSources?: readonly ('user' | 'project' | 'local')[]
  /** A path, JSON text, or the settings themselves. */
  settings?: string | JsonObject
  /** Policy that a host adds to the machine's. */
  managedSettings?: string | JsonObject
  /** Each entry may hold several rules, separated by commas or spaces. */
  allowedTools?: readonly string[]
  disallowedTools?: readonly string[]
  addDirs?: readonly string[]
  /** Paths, JSON text, or `{ mcpServers }` values. */
  mcpConfig?: readonly (string | JsonObject)[]
  strictMcpConfig?: boolean
  /** A path, JSON text, or definitions by name. */
  agents?: string | JsonObject
  pluginDirs?: readonly string[]
  disableSkills?: boolean
  /** Hooks and servers that live in the host's process. */
  hostHooks?: readonly Hook[]
  hostServers?: readonly McpServer[]
}

export interface Setup {
  options: SetupOptions
  places: Places
  /** All layers merged. Rules, hooks and `env` are in the fields below. */
  settings: Settings
  /** The caller's environment under the settings' `env`, with plugins' `bin` folders on the PATH. */
  env: Env
  /** Names that the settings' `env` set on purpose. */
  configuredVariables: string[]
  rules: Rule[]
  /** Folders besides the launch folder in which the agent may work. */
  extraDirs: string[]
  /** Whether policy lets only managed hooks run, or none at all. `hooks` and those in frontmatter already obey it. */
  hookPolicy: 'all' | 'managed' | 'none'
  hooks: Hook[]
  skills: Skill[]
  agents: AgentDefinition[]
  outputStyles: OutputStyle[]
  mcpServers: McpServer[]
  lspServers: LspServer[]
  plugins: PluginIdentity[]
  /** Entries that lost to a namesake. */
  shadowed: { kind: string; name: string; origin: Origin; by: Origin }[]
  trust: Trust
  /** Whether the user has let Claude Code follow this project's imports out of the working folders. */
  importsOutside: boolean
  problems: Problem[]
  /** Files and folders that were looked at, so that a change can be noticed. */
  stamps: Stamp[]
}

export interface Stamp {
  path: string
  kind: 'settings' | 'definitions'
  scope: Scope
  /** Absent for a path that did not exist. */
  version?: string
}
