// What all agents of a session share, and what outlives a `/clear`.
import type { Env } from '../../base/env.ts'
import type { FileWatcher } from '../../extensions/hooks/file-watcher.ts'
import type { HookRunner } from '../../extensions/hooks/runner.ts'
import type { LanguageServers } from '../../extensions/lsp/language-servers.ts'
import type { McpHub } from '../../extensions/mcp/types.ts'
import type { Model, Models } from '../../models/types.ts'
import type { Sandbox } from '../../permissions/sandbox/sandbox.ts'
import { formatProblem } from '../../setup/problems.ts'
import type { McpServer, PermissionMode, Problem, Rule, Setup } from '../../setup/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Isolation } from '../agent/worktree.ts'
import type { Host, SessionOptions } from '../events.ts'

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
  /** By script name, for `CLAUDE_CODE_SCRIPT_CAPS`. */
  readonly scriptRuns: Map<string, number>
  /** Set while the set-up is being loaded again. */
  reloading?: Promise<void>
  /** The agent that the user is talking to. */
  main: Agent

  // The rest are loaded only when the set-up calls for them.
  hookRunner?: Promise<HookRunner>
  worktree?: Isolation
  /** The script that hooks have written to `CLAUDE_ENV_FILE`. */
  envFile?(): string | undefined
  servers?: McpHub
  languageServers?: LanguageServers
  sandbox?: Sandbox
  fileWatcher?: FileWatcher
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

/** With `once`, a warning that the session has already given is not repeated. */
export function warn({ host, warned }: Runtime, text: string, once?: 'once'): void {
  if (once && warned.has(text)) return
  if (once) warned.add(text)
  host.emit({ type: 'notice', level: 'warning', text })
}

/** Warns of each problem once in a session. Notes are for `doctor` alone. */
export function reportProblems(runtime: Runtime, problems: readonly Problem[]): void {
  for (const problem of problems) if (problem.severity !== 'note') warn(runtime, formatProblem(problem), 'once')
}
