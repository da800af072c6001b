// Providers are rows of data. The user's settings add rows and amend these.
import { type Env, firstSet, isOn } from '../base/env.ts'
import type { ProviderEntry } from './model-settings.ts'

export type WireName = NonNullable<ProviderEntry['api']>
/** Software that people run themselves, which has to be asked for its window. */
export type ServerKind = 'ollama' | 'llamacpp' | 'lmstudio' | 'compatible'

export interface Provider {
  name: string
  api: WireName
  /** Empty where a `platform` works it out, or where there is no default. */
  baseUrl: string
  /** Overrides `baseUrl`. */
  urlVariable?: string
  keyVariables?: readonly string[]
  keyOptional?: boolean
  headers?: Readonly<Record<string, string>>
  /** Reached in some other way than a plain POST with a key. */
  platform?: 'bedrock' | 'vertex' | 'local'
  server?: ServerKind
  /** Its table in the catalogue, which holds behind a gateway too. */
  catalogue?: string
  /** The id under which it serves one of Anthropic's models. Aliases stay with such a provider. */
  claudeId?(id: string, env: Env): string
  hasWebSearch?: boolean
  models?: ProviderEntry['models']
}

type Row = Omit<Provider, 'name'>

const DATE_SUFFIX = /-(\d{8})$/
const OLLAMA_PORT = 11434

function selfHosted(server: ServerKind, port: number, prefix: string): Row {
  const variables = { urlVariable: `${prefix}_BASE_URL`, keyVariables: [`${prefix}_API_KEY`] }
  return { api: 'chat', baseUrl: `http://127.0.0.1:${port}/v1`, server, keyOptional: true, ...variables }
}

const BUILT_IN: Readonly<Record<string, Row>> = {
  anthropic: {
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    keyVariables: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'],
    claudeId: (id) => id,
    hasWebSearch: true,
  },
  openai: {
    api: 'responses',
    baseUrl: 'https://api.openai.com/v1',
    urlVariable: 'OPENAI_BASE_URL',
    keyVariables: ['OPENAI_API_KEY'],
    catalogue: 'openai',
  },
  gemini: {
    api: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    keyVariables: ['GEMINI_API_KEY'],
    catalogue: 'googleapis',
  },
  openrouter: {
    api: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    urlVariable: 'OPENROUTER_BASE_URL',
    keyVariables: ['OPENROUTER_API_KEY'],
    catalogue: 'openrouter',
  },
  ollama: selfHosted('ollama', OLLAMA_PORT, 'OLLAMA'),
  llamacpp: selfHosted('llamacpp', 8080, 'LLAMACPP'),
  vllm: selfHosted('compatible', 8000, 'VLLM'),
  lmstudio: selfHosted('lmstudio', 1234, 'LMSTUDIO'),
  bedrock: {
    api: 'anthropic',
    platform: 'bedrock',
    baseUrl: '',
    urlVariable: 'ANTHROPIC_BEDROCK_BASE_URL',
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    keyOptional: true,
    claudeId: (id, env) =>
      `${env.ANTHROPIC_BEDROCK_REGION_PREFIX || 'global'}.anthropic.${id.replace(DATE_SUFFIX, '$&-v1:0')}`,
  },
  vertex: {
    api: 'anthropic',
    platform: 'vertex',
    baseUrl: '',
    urlVariable: 'ANTHROPIC_VERTEX_BASE_URL',
    claudeId: (id) => id.replace(DATE_SUFFIX, '@$1'),
    hasWebSearch: true,
  },
  mantle: {
    api: 'anthropic',
    baseUrl: '',
    urlVariable: 'ANTHROPIC_BEDROCK_MANTLE_BASE_URL',
    keyVariables: ['AWS_BEARER_TOKEN_BEDROCK'],
    claudeId: (id) => `anthropic.${id}`,
  },
  foundry: {
    api: 'anthropic',
    baseUrl: '',
    urlVariable: 'ANTHROPIC_FOUNDRY_BASE_URL',
    keyVariables: ['ANTHROPIC_FOUNDRY_AUTH_TOKEN', 'ANTHROPIC_FOUNDRY_API_KEY'],
    claudeId: (id) => id,
  },
  local: { api: 'chat', platform: 'local', baseUrl: '' },
}

const NAMED_ENDPOINT: Row = { api: 'chat', baseUrl: '', server: 'compatible' }

export function listProviders(env: Env, entries: Readonly<Record<string, ProviderEntry>> = {}): Map<string, Provider> {
  const amendments = new Map(Object.entries(entries).map(([name, entry]) => [name.toLowerCase(), entry]))
  const names = new Set([...Object.keys(BUILT_IN), ...amendments.keys()])
  return new Map([...names].map((name) => [name, buildProvider(name, amendments.get(name) ?? {}, env)]))
}

/** The provider of a model that is named without one. */
export function homeProvider(env: Env): string {
  return (
    ['bedrock', 'mantle', 'vertex', 'foundry'].find((name) => isOn(env, `CLAUDE_CODE_USE_${name.toUpperCase()}`)) ??
    'anthropic'
  )
}

function buildProvider(name: string, { keyVariable, ...entry }: ProviderEntry, env: Env): Provider {
  const row = BUILT_IN[name] ?? NAMED_ENDPOINT
  const chosenUrl =
    firstSet(env, row.urlVariable ? [row.urlVariable] : [])?.value ?? entry.baseUrl ?? impliedUrl(name, env)
  const isCompatible = name === 'openai' && chosenUrl !== undefined
  const baseUrl = (chosenUrl ?? row.baseUrl).replace(/\/+$/, '')
  return {
    ...row,
    ...(isCompatible && { api: 'chat', server: 'compatible', keyOptional: true }),
    ...entry,
    ...(keyVariable && { keyVariables: [keyVariable], keyOptional: false }),
    name,
    // These servers print their address without the path of the API.
    baseUrl: row.server && row.urlVariable && !entry.api ? baseUrl.replace(/^\w+:\/\/[^/]+$/, '$&/v1') : baseUrl,
    headers: { ...(row.claudeId && customHeaders(env)), ...entry.headers },
  }
}

/** From variables that hold less than a URL. */
function impliedUrl(name: string, env: Env): string | undefined {
  const { OLLAMA_HOST: host, ANTHROPIC_FOUNDRY_RESOURCE: resource } = env
  if (name === 'foundry' && resource) return `https://${resource}.services.ai.azure.com/anthropic`
  if (name === 'mantle' && env.AWS_REGION) return `https://bedrock-mantle.${env.AWS_REGION}.api.aws/anthropic`
  if (name !== 'ollama' || !host) return undefined
  return host.includes('://') ? host : `http://${host}${/:\d+$/.test(host) ? '' : `:${OLLAMA_PORT}`}`
}

function customHeaders(env: Env): Record<string, string> {
  const lines = (env.ANTHROPIC_CUSTOM_HEADERS ?? '').matchAll(/^[ \t]*([^:\s]+)[ \t]*:(.*)$/gm)
  return Object.fromEntries([...lines].map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]))
}
