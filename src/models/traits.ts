// What a model other than Claude can do: from its own server, else the catalogue, else a cautious guess.
import type { Keys } from './keys.ts'
import type { Address } from './names.ts'
import { servedWindow } from './servers.ts'
import type { Traits } from './target.ts'
import type { ModelsOptions } from './types.ts'

const OPENAI_MODEL = /^(gpt-\d|o\d|codex)/
const GUESSED_WINDOW = { hosted: 128_000, selfHosted: 32_768 }

export async function discoverTraits({ provider, id }: Address, keys: Keys, { env }: ModelsOptions): Promise<Traits> {
  // The catalogue takes a while to load, and knows nothing of what runs on this network.
  const mayBeListed =
    provider.baseUrl.startsWith('https:') || (provider.catalogue && (!provider.server || OPENAI_MODEL.test(id)))
  const listed = mayBeListed ? (await import('./catalogue.ts')).lookUp(provider, id) : undefined
  const isKnown = provider.models?.[id]?.contextWindow ?? listed?.contextWindow
  const served = provider.server && !isKnown ? await servedWindow({ provider, keys, env }, id) : undefined
  const isOwnMachine = provider.server && provider.server !== 'compatible'
  return {
    contextWindow: served ?? listed?.contextWindow ?? GUESSED_WINDOW[isOwnMachine ? 'selfHosted' : 'hosted'],
    maxOutputTokens: 32_000,
    price: listed?.price,
    ...reasoningOf(id),
  }
}

/** The catalogue does not record this. A wrong guess costs one rejected request. */
function reasoningOf(id: string): Pick<Traits, 'thinking' | 'efforts'> {
  if (/^(gpt-[34]|gemini-(1|2\.0))|-chat/.test(id)) return {}
  if (id.startsWith('gemini-2')) return { thinking: 'budget' }
  if (id.startsWith('gemini-3-pro')) return { thinking: 'adaptive', efforts: ['low', 'high'] }
  const hasExtraHigh = /^gpt-(5\.[2-9]|[6-9])/.test(id)
  return { thinking: 'adaptive', efforts: ['low', 'medium', 'high', ...(hasExtraHigh ? (['xhigh'] as const) : [])] }
}
