// Every hook event and what sets it apart. The loader, the runner and `doctor` all read this one table.

export interface HookEventTraits {
  /** The input field that matchers are tested against. Without one, a matcher is ignored. */
  subject?: string
  /** What exit 2 does: `stop` the action, give the model `feedback`, or only `warn` the user. */
  refusal: 'stop' | 'feedback' | 'warn' | 'ignored'
  /** `all` adds prompt and agent handlers to the `plain` ones; `local` also rules out http. */
  handlers: 'all' | 'plain' | 'local'
  /** Plain text on stdout is context for the model. */
  stdoutIsContext?: true
  /** `continue` and `systemMessage` have no effect. */
  cannotHalt?: true
  /** Hooks get `CLAUDE_ENV_FILE`. */
  setsEnv?: true
  timeoutSeconds?: number
  /** Nothing in Reins causes it. */
  neverFires?: true
}

const EVENTS = {
  SessionStart: { subject: 'source', refusal: 'warn', handlers: 'local', stdoutIsContext: true, setsEnv: true },
  Setup: { subject: 'trigger', refusal: 'warn', handlers: 'local', setsEnv: true },
  InstructionsLoaded: { subject: 'load_reason', refusal: 'ignored', handlers: 'plain', cannotHalt: true },
  UserPromptSubmit: { refusal: 'stop', handlers: 'all', stdoutIsContext: true, timeoutSeconds: 30 },
  UserPromptExpansion: { subject: 'command_name', refusal: 'stop', handlers: 'all', stdoutIsContext: true },
  MessageDisplay: { refusal: 'ignored', handlers: 'plain', cannotHalt: true, timeoutSeconds: 10 },
  PreToolUse: { subject: 'tool_name', refusal: 'stop', handlers: 'all' },
  PermissionRequest: { subject: 'tool_name', refusal: 'ignored', handlers: 'all' },
  PermissionDenied: { subject: 'tool_name', refusal: 'ignored', handlers: 'all', neverFires: true },
  PostToolUse: { subject: 'tool_name', refusal: 'feedback', handlers: 'all' },
  PostToolUseFailure: { subject: 'tool_name', refusal: 'feedback', handlers: 'all' },
  PostToolBatch: { refusal: 'stop', handlers: 'all' },
  Notification: { subject: 'notification_type', refusal: 'ignored', handlers: 'plain', cannotHalt: true },
  SubagentStart: { subject: 'agent_type', refusal: 'warn', handlers: 'plain' },
  SubagentStop: { subject: 'agent_type', refusal: 'stop', handlers: 'all' },
  Stop: { refusal: 'stop', handlers: 'all' },
  StopFailure: { subject: 'error', refusal: 'ignored', handlers: 'plain', cannotHalt: true },
  TaskCreated: { refusal: 'stop', handlers: 'all', neverFires: true },
  TaskCompleted: { refusal: 'stop', handlers: 'all', neverFires: true },
  TeammateIdle: { refusal: 'stop', handlers: 'all', neverFires: true },
  ConfigChange: { subject: 'source', refusal: 'stop', handlers: 'plain', cannotHalt: true },
  CwdChanged: { refusal: 'warn', handlers: 'plain', setsEnv: true },
  DirectoryAdded: { subject: 'source', refusal: 'ignored', handlers: 'plain' },
  FileChanged: { subject: 'file_path', refusal: 'warn', handlers: 'plain', setsEnv: true },
  WorktreeCreate: { refusal: 'stop', handlers: 'plain', cannotHalt: true },
  WorktreeRemove: { refusal: 'ignored', handlers: 'plain', cannotHalt: true },
  PreCompact: { subject: 'trigger', refusal: 'stop', handlers: 'plain', cannotHalt: true, stdoutIsContext: true },
  PostCompact: { subject: 'trigger', refusal: 'warn', handlers: 'plain', cannotHalt: true },
  PreModelSwitch: { refusal: 'stop', handlers: 'plain', cannotHalt: true },
  PostModelSwitch: { refusal: 'warn', handlers: 'plain', cannotHalt: true },
  Elicitation: { subject: 'mcp_server_name', refusal: 'stop', handlers: 'plain', cannotHalt: true },
  ElicitationResult: { subject: 'mcp_server_name', refusal: 'stop', handlers: 'plain', cannotHalt: true },
  SessionEnd: { subject: 'reason', refusal: 'warn', handlers: 'plain', cannotHalt: true, timeoutSeconds: 1.5 },
} satisfies Record<string, HookEventTraits>

export type HookEvent = keyof typeof EVENTS
export const HOOK_EVENTS: Readonly<Record<HookEvent, HookEventTraits>> = EVENTS
