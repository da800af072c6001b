// What all agents of a session share, and what outlives a `/clear`.
import { type Env, isOn } from '../../base/env.ts'
import type { HookRunner } from '../../extensions/hooks/runner.ts'
import type { McpHub } from '../../extensions/mcp/types.ts'
import type { Model, Models } from '../../models/types.ts'
import type { Sandbox } from '../../permissions/sandbox/sandbox.ts'
import type { McpServer, PermissionMode, Rule, Setup } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Isolation } from '../agent/worktree.ts'
import type { Host, SessionOptions } from '../events.ts'

const CLOUD_SECRETS = [
  'AWS_ACCESS_KEY_ID',
  'AWS_SECRET_ACCESS_KEY',
  'AWS_SESSION_TOKEN',
  'GOOGLE_APPLICATION_CREDENTIALS',
  'AZURE_CLIENT_SECRET',
  'CLAUDE_CODE_OAUTH_TOKEN',
  'ACTIONS_ID_TOKEN_REQUEST_URL',
  'ACTIONS_ID_TOKEN_REQUEST_TOKEN',
  'ACTIONS_RUNTIME_TOKEN',
]

export interface Runtime {
  readonly options: SessionOptions
  readonly host: Host
  readonly models: Models
  readonly fallbacks: Model[]
  /** Replaced whole when its files change. */
  setup: Setup
  /** For the model's commands and for servers: the set-up's environment without provider keys. */
  childEnv: Env
  readonly grants: Grants
  readonly warned: Set<string>
  /** Servers that the user has switched on or off for this session. */
  readonly serverStates: Map<string, McpServer['state']>
  reloading?: Promise<void>
  /** The agent that the user is talking to. */
  main: Agent
  /** Each of these loads only when the set-up calls for it. */
  hookRunner?: Promise<HookRunner>
  worktree?: Isolation
  envFile?(): string | undefined
  servers?: McpHub
  languageServers?: LanguageServers
  sandbox?: Sandbox
  fileWatcher?: { setPaths(paths: string[]): void; close(): void }
}

/** What the user has allowed for this session alone. */
export interface Grants {
  mode: PermissionMode
  /** What leaving plan mode returns to. */
  modeBeforePlan: PermissionMode
  mayBypass: boolean
  rules: Rule[]
  directories: string[]
}

interface LanguageServers {
  tool: Tool
  diagnosticsAfterEdit(path: string, signal: AbortSignal): Promise<string | undefined>
  close(): Promise<void>
}

/** With `once`, a warning that the session has already given is not repeated. */
export function warn({ host, warned }: Runtime, text: string, once?: 'once'): void {
  if (once && warned.has(text)) return
  if (once) warned.add(text)
  host.emit({ type: 'notice', level: 'warning', text })
}

/** Asked for where the code that runs may be a stranger's, as in CI. */
export function isScrubbed({ env }: Setup): boolean {
  return isOn(env, 'CLAUDE_CODE_SUBPROCESS_ENV_SCRUB')
}

export function childEnvOf(setup: Setup, models: Models): Env {
  const secrets = [...models.secretVariables(), ...(isScrubbed(setup) ? CLOUD_SECRETS : [])]
  const withheld = new Set(secrets.filter((name) => !setup.configuredVariables.includes(name)))
  return Object.fromEntries(Object.entries(setup.env).filter(([name]) => !withheld.has(name)))
}
