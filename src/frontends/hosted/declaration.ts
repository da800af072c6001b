// What a host declares in `initialize`, as the options of a session.
import { UserError } from '../../base/errors.ts'
import { type Infer, isObject } from '../../base/schema.ts'
import type { SessionOptions } from '../../engine/events.ts'
import { joinedPrompt } from '../shared/joined-prompt.ts'
import { overlaid } from '../shared/overlay.ts'
import { checked, FLAG, OBJECT, TEXT, TEXTS } from './checked.ts'

const HOOK_GROUP = {
  type: 'object',
  required: ['hookCallbackIds'],
  properties: {
    matcher: { type: ['string', 'null'] },
    hookCallbackIds: TEXTS,
    timeout: { type: ['number', 'null'], exclusiveMinimum: 0 },
    onFailure: TEXT,
  },
} as const

/** Hosts send more than this. What is not listed changes nothing here. */
const DECLARATION = {
  type: 'object',
  properties: {
    hooks: { type: 'object', additionalProperties: { type: 'array', items: HOOK_GROUP } },
    sdkMcpServers: TEXTS,
    mcpServers: OBJECT,
    agents: OBJECT,
    skills: TEXTS,
    plugins: {
      type: 'array',
      items: { type: 'object', required: ['path'], properties: { path: TEXT, skipMcpDiscovery: FLAG } },
    },
    systemPrompt: { anyOf: [TEXT, TEXTS] },
    appendSystemPrompt: TEXT,
    jsonSchema: OBJECT,
    title: TEXT,
    settings: { type: ['object', 'string'] },
    managedSettings: OBJECT,
    disallowedTools: TEXTS,
    additionalDirectories: TEXTS,
    forwardSubagentText: FLAG,
  },
} as const

export type Declaration = Infer<typeof DECLARATION>

/** Hosts in some languages write `null` for what they leave out. */
export function readDeclaration(request: unknown): Declaration {
  const given = Object.entries(isObject(request) ? request : {}).filter(([, value]) => value !== null)
  return checked(DECLARATION, Object.fromEntries(given), 'initialize')
}

/** Hosts end the session unless they hear that their guards and settings are in force. */
export const CONFIRMATIONS = {
  hooks_applied: true,
  hook_on_failure_supported: true,
  plugins_applied: true,
  settings_applied: true,
  managed_settings_applied: true,
  disallowed_tools_applied: true,
  additional_directories_applied: true,
  mcp_servers_applied: true,
}

/** Refused, because to ignore them would change what the host's program does. */
const UNSUPPORTED = ['toolAliases', 'planModeInstructions', 'skipMcpDiscovery']

/** Hooks and in-process servers are added separately, as they can change later. */
export async function withDeclaration(base: SessionOptions, declared: Declaration): Promise<SessionOptions> {
  const { mcpServers, systemPrompt, jsonSchema, plugins = [] } = declared
  const unsupported = UNSUPPORTED.find((name) => [declared, ...plugins].some((options) => options[name]))
  if (unsupported) throw new UserError(`Reins does not support the option ${unsupported}.`)
  return {
    ...base,
    settings: overlaid(base.settings, declared.settings, base.cwd),
    managedSettings: overlaid(base.managedSettings, declared.managedSettings, base.cwd),
    agents: overlaid(base.agents, declared.agents, base.cwd),
    mcpConfig: [...(base.mcpConfig ?? []), ...(mcpServers ? [{ mcpServers }] : [])],
    pluginDirs: [...(base.pluginDirs ?? []), ...plugins.map(({ path }) => path)],
    disallowedTools: [...(base.disallowedTools ?? []), ...(declared.disallowedTools ?? [])],
    addDirs: [...(base.addDirs ?? []), ...(declared.additionalDirectories ?? [])],
    skills: declared.skills,
    systemPrompt: systemPrompt === undefined ? base.systemPrompt : joinedPrompt([systemPrompt].flat()),
    appendSystemPrompt: declared.appendSystemPrompt ?? base.appendSystemPrompt,
    title: declared.title ?? base.title,
    outputSchema: jsonSchema
      ? (await import('../../engine/tools/output-schema.ts')).parseOutputSchema(JSON.stringify(jsonSchema))
      : base.outputSchema,
  }
}
