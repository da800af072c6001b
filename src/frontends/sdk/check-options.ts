// Callers without types can pass anything. An option that is misspelt or of the wrong kind must not go unnoticed.
import { statSync } from 'node:fs'
import { UserError } from '../../base/errors.ts'
import { EFFORTS } from '../../models/types.ts'
import { didYouMean } from '../../setup/problems.ts'
import { checked, FLAG, OBJECT, TEXT, TEXTS } from '../hosted/checked.ts'
import { MODE_NAMES } from '../shared/mode-names.ts'
import type { Options } from './types/options.ts'

/** JSON Schema knows no functions, so `checkable` replaces each with this text. */
const FUNCTION = { const: 'a function' }
const PRESET = { type: 'object', required: ['preset'] }

const SCHEMAS: Record<keyof Options, object> = {
  cwd: TEXT,
  env: { type: 'object', additionalProperties: TEXT },
  abortController: OBJECT,
  stderr: FUNCTION,
  debug: FLAG,
  debugFile: TEXT,
  model: TEXT,
  fallbackModel: TEXT,
  effort: { enum: EFFORTS },
  thinking: { type: 'object', required: ['type'], properties: { type: { enum: ['adaptive', 'enabled', 'disabled'] } } },
  maxThinkingTokens: { type: 'integer', minimum: 0 },
  betas: TEXTS,
  systemPrompt: { ...PRESET, type: ['string', 'object'] },
  outputFormat: { type: 'object', required: ['schema'] },
  maxTurns: { type: 'integer', minimum: 1 },
  maxBudgetUsd: { type: 'number', exclusiveMinimum: 0 },
  tools: { ...PRESET, ...TEXTS, type: ['array', 'object'] },
  allowedTools: TEXTS,
  allowTools: TEXTS,
  disallowedTools: TEXTS,
  permissionMode: { enum: MODE_NAMES },
  allowDangerouslySkipPermissions: FLAG,
  canUseTool: FUNCTION,
  permissionPromptToolName: TEXT,
  additionalDirectories: TEXTS,
  sandbox: OBJECT,
  trust: FLAG,
  settingSources: { type: 'array', items: { enum: ['user', 'project', 'local'] } },
  settings: { type: ['string', 'object'] },
  managedSettings: OBJECT,
  hooks: {
    type: 'object',
    additionalProperties: {
      type: 'array',
      items: {
        type: 'object',
        required: ['hooks'],
        properties: { matcher: TEXT, hooks: { type: 'array', items: FUNCTION } },
      },
    },
  },
  mcpServers: { type: 'object', additionalProperties: OBJECT },
  strictMcpConfig: FLAG,
  onElicitation: FUNCTION,
  agents: OBJECT,
  agent: TEXT,
  skills: { anyOf: [TEXTS, { const: 'all' }] },
  plugins: { type: 'array' },
  continue: FLAG,
  resume: TEXT,
  resumeSessionAt: TEXT,
  forkSession: FLAG,
  sessionId: TEXT,
  title: TEXT,
  persistSession: FLAG,
  includePartialMessages: FLAG,
  includeHookEvents: FLAG,
  forwardSubagentText: FLAG,
  extraArgs: { type: 'object', propertyNames: { enum: ['replay-user-messages', 'bare'] } },
  enableFileCheckpointing: FLAG,
  pathToClaudeCodeExecutable: TEXT,
  executable: TEXT,
  executableArgs: TEXTS,
}

export function checkOptions(options: Options): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue
    if (!Object.hasOwn(SCHEMAS, name))
      throw new UserError(`Reins has no option "${name}". ${didYouMean(name, Object.keys(SCHEMAS)) ?? ''}`.trim())
    checked(SCHEMAS[name as keyof Options] as typeof OBJECT, checkable(value), `The option ${name}`)
  }
  const { cwd, permissionMode, allowDangerouslySkipPermissions, sessionId, resume, forkSession } = options
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UserError(`The option cwd is not a folder: ${cwd}`)
  if (permissionMode === 'bypassPermissions' && !allowDangerouslySkipPermissions)
    throw new UserError('The mode bypassPermissions needs allowDangerouslySkipPermissions: true.')
  if (sessionId && (resume || options.continue) && !forkSession)
    throw new UserError('sessionId names a new conversation, so with resume or continue it needs forkSession.')
}

function checkable(value: unknown): unknown {
  const replacer = (key: string, member: unknown): unknown =>
    typeof member === 'function' ? FUNCTION.const : key === 'instance' ? {} : member
  return JSON.parse(JSON.stringify(value, replacer))
}
