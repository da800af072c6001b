// What can be used from here, for `reins models` and for a model picker.
import { catalogueOf } from './catalogue.ts'
import { CLAUDE_ALIASES, CLAUDE_MODELS } from './claude.ts'
import { Keys } from './keys.ts'
import { readModelSettings } from './model-settings.ts'
import { addressOf, mainAddress, nameOf } from './names.ts'
import type { Price } from './price.ts'
import { homeProvider, listProviders, type Provider } from './providers.ts'
import { servedModels, statedWindow } from './servers.ts'
import type { ModelsOptions } from './types.ts'

interface Listed {
  id: string
  contextWindow?: number
  price?: Price
}

export interface ProviderListing {
  name: string
  /** Where its key comes from, or what it takes to use it. */
  status: string
  models: (Omit<Listed, 'id'> & { name: string })[]
}

export interface Listing {
  main: string
  aliases: Record<string, string>
  providers: ProviderListing[]
}

/** A server is asked only when the user has pointed Reins at it, or asks for it as `only`. */
export async function listModels(options: ModelsOptions, only?: string): Promise<Listing> {
  const { env } = options
  const settings = readModelSettings(options.reinsDir)
  const providers = listProviders(env, settings.providers)
  const naming = { env, settings, providers }
  const main = mainAddress(options.model, naming)
  const aliases = Object.keys({ ...CLAUDE_ALIASES, ...settings.aliases })
  const defaults = listProviders({})
  const isChosen = ({ name, baseUrl }: Provider): boolean =>
    [only, main.provider.name, homeProvider(env)].includes(name) || baseUrl !== defaults.get(name)?.baseUrl
  const shown = [...providers.values()].filter(({ name }) => !only || name === only)
  return {
    main: nameOf(main),
    aliases: Object.fromEntries(aliases.map((alias) => [alias, nameOf(addressOf(alias, naming, main))])),
    providers: await Promise.all(shown.map((provider) => describe(provider, isChosen(provider), options))),
  }
}

async function describe(provider: Provider, isChosen: boolean, options: ModelsOptions): Promise<ProviderListing> {
  const { name } = provider
  const keys = new Keys(provider, options)
  const listing = (status: string, found: Listed[] = []): ProviderListing => {
    const configured = Object.entries(provider.models ?? {}).map(([id, known]) => ({ id, ...known }))
    const byId = new Map([...found, ...configured].map((model) => [model.id, model]))
    const models = [...byId.values()].map(({ id, contextWindow, price }) => ({
      name: nameOf({ provider, id }),
      contextWindow,
      price,
    }))
    return { name, status, models }
  }

  if (provider.platform === 'local') {
    const model = (await import('./local/weights.ts')).defaultLocalModel()
    return listing(`needs no account; the default here is ${model.name}`, [
      { id: 'default', price: { input: 0, output: 0 } },
    ])
  }
  if (!keys.status().ok) return listing(`set ${provider.keyVariables?.at(-1)}`)
  if (!isChosen && !keys.source) return listing(`not in use; see \`reins models ${name}\``)
  if (!provider.server)
    return listing(`uses ${keys.source ?? 'your cloud credentials'}`, await knownModels(provider, options))
  const served = await servedModels({ provider, keys, env: options.env })
  const found = served?.map((model) => ({ id: model.id, contextWindow: statedWindow(model) }))
  const host = URL.canParse(provider.baseUrl) ? new URL(provider.baseUrl).host : 'its address'
  return listing(`${served ? 'answers' : 'no answer'} at ${host}`, found)
}

async function knownModels(provider: Provider, { env }: ModelsOptions): Promise<Listed[]> {
  const { claudeId } = provider
  if (!claudeId) return catalogueOf(provider)
  return Object.entries(CLAUDE_MODELS).map(([id, traits]) => ({ ...traits, id: claudeId(id, env) }))
}
