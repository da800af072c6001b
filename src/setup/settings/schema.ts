import type { Infer } from '../../base/schema.ts'
import { EFFORTS } from '../../models/types.ts'
import { PERMISSION_MODES } from '../types.ts'

const text = { type: 'string' } as const
const texts = { type: 'array', items: text } as const
const flag = { type: 'boolean' } as const
const amount = { type: 'number', exclusiveMinimum: 0 } as const
const port = { type: 'integer' } as const
const objects = { type: 'array', items: { type: 'object' } } as const
const objectsByName = { type: 'object', additionalProperties: { type: 'object' } } as const

const serverTests = {
  type: 'array',
  items: { type: 'object', properties: { serverName: text, serverUrl: text, serverCommand: texts }, required: [] },
} as const

const credentialMode = { enum: ['deny', 'mask'] } as const

const sandbox = {
  type: 'object',
  properties: {
    enabled: flag,
    autoAllowBashIfSandboxed: flag,
    allowUnsandboxedCommands: flag,
    excludedCommands: texts,
    enableWeakerNestedSandbox: flag,
    credentials: {
      type: 'object',
      properties: {
        files: {
          type: 'array',
          items: { type: 'object', properties: { path: text, mode: credentialMode }, required: ['path'] },
        },
        envVars: {
          type: 'array',
          items: { type: 'object', properties: { name: text, mode: credentialMode }, required: ['name'] },
        },
      },
    },
    filesystem: {
      type: 'object',
      properties: { allowWrite: texts, denyWrite: texts, denyRead: texts, allowRead: texts },
    },
    network: {
      type: 'object',
      properties: {
        allowedDomains: texts,
        deniedDomains: texts,
        strictAllowlist: flag,
        allowUnixSockets: texts,
        allowAllUnixSockets: flag,
        allowLocalBinding: flag,
        httpProxyPort: port,
        socksProxyPort: port,
      },
    },
  },
} as const

/** The keys that Reins acts on. Rules, hooks and `env` are read entry by entry elsewhere. */
export const SETTINGS_SCHEMA = {
  type: 'object',
  properties: {
    model: text,
    fallbackModel: { type: ['string', 'array'], items: text },
    effortLevel: { enum: EFFORTS },
    alwaysThinkingEnabled: flag,
    apiKeyHelper: text,
    agent: text,
    language: text,
    attribution: { type: 'object', properties: { commit: text, pr: text } },
    outputStyle: text,
    permissions: {
      type: 'object',
      properties: {
        defaultMode: { enum: PERMISSION_MODES },
        additionalDirectories: texts,
        disableBypassPermissionsMode: { const: 'disable' },
        blockReadsOutsideWorkingDirectories: flag,
        blockWritesOutsideWorkingDirectories: flag,
      },
    },
    sandbox,
    statusLine: { type: 'object', properties: { command: text, padding: { type: 'integer' } }, required: ['command'] },
    respectGitignore: flag,
    fileCheckpointingEnabled: flag,
    autoCompactEnabled: flag,
    autoCompactWindow: amount,
    autoMemoryEnabled: flag,
    autoMemoryDirectory: { type: 'string', pattern: '^~?/' },
    claudeMd: text,
    claudeMdExcludes: texts,
    allowedHttpHookUrls: texts,
    httpHookAllowedEnvVars: texts,
    disableSkillShellExecution: flag,
    skillListingBudgetFraction: amount,
    skillListingMaxDescChars: amount,
    enabledPlugins: { type: 'object', additionalProperties: flag },
    extraKnownMarketplaces: objectsByName,
    pluginConfigs: objectsByName,
    skillOverrides: {
      type: 'object',
      additionalProperties: { enum: ['on', 'name-only', 'user-invocable-only', 'off'] },
    },
    disableAllHooks: flag,
    enableAllProjectMcpServers: flag,
    enabledMcpjsonServers: texts,
    disabledMcpjsonServers: texts,
    allowedMcpServers: serverTests,
    deniedMcpServers: serverTests,
    managedMcpServers: { type: 'object' },
    allowManagedHooksOnly: flag,
    allowManagedMcpServersOnly: flag,
    allowManagedPermissionRulesOnly: flag,
    strictPluginOnlyCustomization: {
      type: ['boolean', 'array'],
      items: { enum: ['skills', 'agents', 'hooks', 'mcp'] },
    },
    disableSideloadFlags: flag,
    strictKnownMarketplaces: objects,
    blockedMarketplaces: objects,
    disableCommandPluginSources: flag,
  },
} as const

export type Settings = Infer<typeof SETTINGS_SCHEMA>
