// What sets some keys of the settings apart: those that need trust, those of policy, and those that Reins lacks.

import type { Problem } from '../types.ts'
import { grantsAccess } from './modes.ts'

const always = (): boolean => true
const whenOn = (value: unknown): boolean => value === true
const whenOff = (value: unknown): boolean => value === false

/** For each key by which a project can run code, grant access or lift a guard: the values that do so. */
export const GRANTING_KEYS: Readonly<Record<string, (value: unknown) => boolean>> = {
  apiKeyHelper: always,
  statusLine: always,
  autoMemoryDirectory: always,
  enabledPlugins: always,
  extraKnownMarketplaces: always,
  enableAllProjectMcpServers: whenOn,
  enabledMcpjsonServers: always,
  allowedMcpServers: always,
  allowedHttpHookUrls: always,
  httpHookAllowedEnvVars: always,
  disableAllHooks: whenOn,
  disableSkillShellExecution: whenOff,
  'permissions.additionalDirectories': always,
  'permissions.defaultMode': grantsAccess,
  'permissions.blockReadsOutsideWorkingDirectories': whenOff,
  'permissions.blockWritesOutsideWorkingDirectories': whenOff,
  'sandbox.enabled': whenOff,
  'sandbox.autoAllowBashIfSandboxed': whenOn,
  'sandbox.allowUnsandboxedCommands': whenOn,
  'sandbox.excludedCommands': always,
  'sandbox.enableWeakerNestedSandbox': whenOn,
  'sandbox.filesystem.allowWrite': always,
  'sandbox.filesystem.allowRead': always,
  'sandbox.network.allowedDomains': always,
  'sandbox.network.strictAllowlist': whenOff,
  'sandbox.network.allowUnixSockets': always,
  'sandbox.network.allowAllUnixSockets': whenOn,
  'sandbox.network.allowLocalBinding': whenOn,
  'sandbox.network.httpProxyPort': always,
  'sandbox.network.socksProxyPort': always,
}

export const COMMAND_KEYS = ['apiKeyHelper', 'statusLine']

export const MANAGED_ONLY_KEYS = `allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly
  blockedMarketplaces claudeMd disableCommandPluginSources disableSideloadFlags managedMcpServers
  strictKnownMarketplaces strictPluginOnlyCustomization`.split(/\s+/)

export const KEY_ALIASES: Readonly<Record<string, string>> = {
  additionalMarketplaces: 'extraKnownMarketplaces',
  allowedMarketplaces: 'strictKnownMarketplaces',
}

/** Keys that people put in the wrong place, and where they belong. */
export const MISPLACED_KEYS: Readonly<Record<string, string>> = {
  allow: '"permissions"',
  ask: '"permissions"',
  deny: '"permissions"',
  defaultMode: '"permissions"',
  additionalDirectories: '"permissions"',
  allowedTools: '"permissions": {"allow": […]}',
  disallowedTools: '"permissions": {"deny": […]}',
  denyTools: '"permissions": {"deny": […]}',
  ignorePatterns: '"permissions": {"deny": ["Read(…)"]}',
  mcpServers: '.mcp.json',
  instructions: 'CLAUDE.md or CLAUDE.local.md',
  customInstructions: 'CLAUDE.md or CLAUDE.local.md',
  'permissions.hooks': 'the top level of the file',
  'permissions.env': 'the top level of the file',
}

/** A missing feature or guard is a warning in every run. A missing preference is a note, shown only by `doctor`. */
export const UNSUPPORTED_KEYS: readonly { keys: string; feature: string; severity: Problem['severity'] }[] = [
  { keys: 'autoMode useAutoModeDuringPlan', feature: 'auto mode', severity: 'warning' },
  { keys: 'teammateMode teammateDefaultModel', feature: 'agent teams', severity: 'warning' },
  { keys: 'enableWorkflows workflowSizeGuideline', feature: 'workflows', severity: 'warning' },
  { keys: 'forceLoginMethod forceLoginOrgUUID', feature: 'subscription log-in', severity: 'warning' },
  { keys: 'remote remoteControlAtStartup', feature: 'cloud and remote-control features', severity: 'warning' },
  { keys: 'availableModels modelOverrides', feature: 'lists of permitted models', severity: 'warning' },
  {
    keys: 'awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper',
    feature: 'this helper',
    severity: 'warning',
  },
  {
    keys: `sandbox.filesystem.disabled sandbox.filesystem.allowManagedReadPathsOnly
      sandbox.network.allowManagedDomainsOnly permissions.blockReadsExemptPaths`,
    feature: 'this restriction',
    severity: 'warning',
  },
  {
    keys: 'fileSuggestion subagentStatusLine plansDirectory defaultShell worktree',
    feature: 'this preference',
    severity: 'note',
  },
]
