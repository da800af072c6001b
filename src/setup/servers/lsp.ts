import type { Infer } from '../../base/schema.ts'
import { checked, checkedMembers } from '../reading/checks.ts'
import { originOf } from '../reading/json-part.ts'
import { admits, type Reader } from '../reading/reader.ts'
import { expand, mapValues, sourceVariables } from '../reading/variables.ts'
import type { JsonPart, LspServer } from '../types.ts'

const text = { type: 'string' } as const
const flag = { type: 'boolean' } as const
const textsByName = { type: 'object', additionalProperties: text } as const

const ENTRY_SCHEMA = {
  type: 'object',
  properties: {
    command: { type: 'string', minLength: 1 },
    args: { type: 'array', items: text },
    env: textsByName,
    extensionToLanguage: textsByName,
    initializationOptions: {},
    settings: {},
    workspaceFolder: text,
    startupTimeout: { type: 'number', exclusiveMinimum: 0 },
    restartOnCrash: flag,
    maxRestarts: { type: 'integer', minimum: 0 },
    diagnostics: flag,
  },
  required: ['command', 'extensionToLanguage'],
} as const

const DEFAULT_MAX_RESTARTS = 3

export function readLspServers(servers: JsonPart, reader: Reader): LspServer[] {
  const own = sourceVariables(reader, 'process')
  const fill = (value: string): string => expand(value, (name) => own(name) ?? reader.env[name])
  return checkedMembers(servers, '"lspServers"', reader).flatMap(([name, part]) => {
    const entry = checked<Infer<typeof ENTRY_SCHEMA>>(part, ENTRY_SCHEMA, `The language server "${name}"`, reader)
    if (!entry) return []
    const { command, args = [], workspaceFolder } = entry
    const summary = `language server ${name}: ${[command, ...args].join(' ')}`
    if (!admits(reader, { summary, content: entry, runsCode: true, part })) return []
    return {
      name: reader.plugin ? `plugin:${reader.plugin.name}:${name}` : name,
      command: fill(command),
      args: args.map(fill),
      env: mapValues(entry.env, fill),
      extensionToLanguage: entry.extensionToLanguage,
      initializationOptions: entry.initializationOptions,
      settings: entry.settings,
      workspaceFolder: workspaceFolder && fill(workspaceFolder),
      startupTimeoutMs: entry.startupTimeout,
      maxRestarts: entry.restartOnCrash === false ? 0 : (entry.maxRestarts ?? DEFAULT_MAX_RESTARTS),
      diagnostics: entry.diagnostics ?? true,
      origin: originOf(part, reader),
    }
  })
}
