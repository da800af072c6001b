// Reins's own `settings.json`: the default model, aliases, named endpoints and the search service.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { findNodeAtLocation, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser'
import { UserError } from '../base/errors.ts'
import { describeFaults, type Infer, schemaFaults } from '../base/schema.ts'

const text = { type: 'string', minLength: 1 } as const
const texts = { type: 'object', additionalProperties: text } as const
const tokens = { type: 'integer', minimum: 1 } as const
const dollars = { type: 'number', minimum: 0 } as const

const MODEL = {
  type: 'object',
  additionalProperties: false,
  properties: {
    contextWindow: tokens,
    maxOutputTokens: tokens,
    textOnly: { type: 'boolean' },
    price: {
      type: 'object',
      required: ['input', 'output'],
      additionalProperties: false,
      properties: { input: dollars, output: dollars, cacheRead: dollars, cacheWrite: dollars },
    },
  },
} as const

const PROVIDER = {
  type: 'object',
  additionalProperties: false,
  properties: {
    baseUrl: text,
    api: { enum: ['chat', 'responses', 'anthropic', 'gemini'] },
    keyVariable: { type: 'string', pattern: '^[A-Za-z_][A-Za-z0-9_]*$' },
    headers: texts,
    models: { type: 'object', additionalProperties: MODEL },
  },
} as const

const SEARCH = {
  type: 'object',
  required: ['service'],
  additionalProperties: false,
  properties: { service: { enum: ['brave', 'tavily', 'searxng'] }, baseUrl: text },
} as const

const SETTINGS = {
  type: 'object',
  properties: {
    model: text,
    aliases: texts,
    providers: { type: 'object', additionalProperties: PROVIDER },
    search: SEARCH,
  },
} as const

export type ModelSettings = Infer<typeof SETTINGS>
export type ProviderEntry = Infer<typeof PROVIDER>
export type SearchSettings = Infer<typeof SEARCH>

export const SEARCH_KEY_VARIABLES = { brave: 'BRAVE_API_KEY', tavily: 'TAVILY_API_KEY', searxng: undefined }

/** A faulty file is an error: going on without it could send a conversation to the wrong provider. */
export function readModelSettings(reinsDir: string): ModelSettings {
  const file = join(reinsDir, 'settings.json')
  if (!statSync(file, { throwIfNoEntry: false })) return {}
  const source = new TextDecoder().decode(readFileSync(file))
  const faultAt = (offset: number, message: string): UserError =>
    new UserError(`${file}:${source.slice(0, offset).split('\n').length}: ${message}`)

  const errors: ParseError[] = []
  const settings = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {}
  if (errors[0]) throw faultAt(errors[0].offset, `This is not valid JSON (${printParseErrorCode(errors[0].error)}).`)
  const [fault] = schemaFaults(SETTINGS, settings)
  if (!fault) return settings
  const tree = parseTree(source)
  throw faultAt((tree && findNodeAtLocation(tree, fault.path)?.offset) ?? 0, describeFaults([fault]))
}
