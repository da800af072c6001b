// Reins's own `settings.json`: the default model, aliases, named endpoints and the search service.
import { join } from 'node:path'
import type { Infer } from '../base/schema.ts'
import { readOwnFile, writeOwnFile } from './own-files.ts'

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

export function readModelSettings(reinsDir: string): ModelSettings {
  return readOwnFile<ModelSettings>(join(reinsDir, 'settings.json'), SETTINGS) ?? {}
}

export function saveDefaultModel(reinsDir: string, name: string): Promise<void> {
  return writeOwnFile(join(reinsDir, 'settings.json'), 'model', name)
}
