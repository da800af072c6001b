import { type Env, isOn } from '../base/env.ts'
import type { ProviderEntry } from './model-settings.ts'
import { firstSet } from './target.ts'

export type WireName = 'anthropic' | 'chat'

export interface Provider {
  name: string
  api: WireName
  baseUrl: string
  /** Each overrides `baseUrl`. */
  urlVariables?: readonly string[]
  keyVariables?: readonly string[]
  keyOptional?: boolean
  headers?: Readonly<Record<string, string>>
  /** The id under which the provider serves one of Anthropic's models, if aliases should lead there. */
  claudeId?(id: string): string
  models?: ProviderEntry['models']
}

const BUILT_IN: Readonly<Record<string, Omit<Provider, 'name'>>> = {
  anthropic: {
    api: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    urlVariables: ['ANTHROPIC_BASE_URL'],
    keyVariables: ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY'],
    claudeId: (id) => id,
  },
  openai: {
    api: 'chat',
    baseUrl: 'https://api.openai.com/v1',
    urlVariables: ['OPENAI_BASE_URL'],
    keyVariables: ['OPENAI_API_KEY'],
  },
}

export function listProviders(env: Env, _entries: Readonly<Record<string, ProviderEntry>> = {}): Map<string, Provider> {
  return new Map(
    Object.entries(BUILT_IN).map(([name, provider]) => {
      const baseUrl = (firstSet(env, provider.urlVariables)?.value ?? provider.baseUrl).replace(/\/+$/, '')
      return [name, { ...provider, name, baseUrl }]
    }),
  )
}

/** The provider of a model that is named without one. */
export function homeProvider(env: Env): string {
  if (isOn(env, 'CLAUDE_CODE_USE_BEDROCK')) return 'bedrock'
  return isOn(env, 'CLAUDE_CODE_USE_VERTEX') ? 'vertex' : 'anthropic'
}
