export type PermissionMode = 'default' | 'acceptEdits' | 'plan' | 'dontAsk' | 'bypassPermissions'
export type PermissionBehavior = 'allow' | 'deny' | 'ask'
export type PermissionRuleValue = { toolName: string; ruleContent?: string }
export type PermissionUpdateDestination = 'userSettings' | 'projectSettings' | 'localSettings' | 'session' | 'cliArg'

export type PermissionUpdate = { destination: PermissionUpdateDestination } & (
  | { type: 'addRules' | 'replaceRules' | 'removeRules'; rules: PermissionRuleValue[]; behavior: PermissionBehavior }
  | { type: 'setMode'; mode: PermissionMode }
  | { type: 'addDirectories' | 'removeDirectories'; directories: string[] }
)

export type PermissionResult = { toolUseID?: string } & (
  | { behavior: 'allow'; updatedInput?: Record<string, unknown>; updatedPermissions?: PermissionUpdate[] }
  /** With `interrupt`, the turn ends too. */
  | { behavior: 'deny'; message: string; interrupt?: boolean }
)

/** Called only for a call that no rule allows or denies. If it throws, the call is denied. */
export type CanUseTool = (
  toolName: string,
  input: Record<string, unknown>,
  context: {
    /** Aborts when the answer is no longer wanted. */
    signal: AbortSignal
    toolUseID: string
    /** Return these as `updatedPermissions` to be spared the same question. */
    suggestions?: PermissionUpdate[]
    blockedPath?: string
    decisionReason?: string
    agentID?: string
  },
) => Promise<PermissionResult> | PermissionResult
