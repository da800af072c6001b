// Windows and prices from Pydantic's genai-prices, as bundled. Nothing is fetched.
import { calcPrice, findProvider, type ModelPrice } from '@pydantic/genai-prices'
import type { Price } from './price.ts'
import type { Provider } from './providers.ts'

export interface Listed {
  id: string
  contextWindow?: number
  price?: Price
}

export function lookUp(provider: Provider, id: string): Listed | undefined {
  const found = entryFor(provider)
  const listed = found && calcPrice({}, id, { providerId: found.id })
  return listed ? { id, contextWindow: listed.model.context_window, price: toPrice(listed.model_price) } : undefined
}

/** Newer models tend to have larger windows and higher numbers, so those come first. */
export function catalogueOf(provider: Provider): Listed[] {
  const current = entryFor(provider)?.models.filter((model) => !model.deprecated && model.context_window) ?? []
  const listed = current.toReversed().flatMap(({ id }) => lookUp(provider, id) ?? [])
  return listed.sort((a, b) => (b.contextWindow ?? 0) - (a.contextWindow ?? 0))
}

function entryFor({ baseUrl, catalogue }: Provider): ReturnType<typeof findProvider> {
  return findProvider({ providerApiUrl: baseUrl }) ?? (catalogue ? findProvider({ providerId: catalogue }) : undefined)
}

function toPrice(rates: ModelPrice): Price | undefined {
  const priceAt = (tier?: number): Price | undefined => {
    const [input, output, cacheRead, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map((kind) => {
      const rate = rates[`${kind}_mtok`]
      return typeof rate === 'object' ? (rate.tiers[tier ?? -1]?.price ?? rate.base) : rate
    })
    return input === undefined || output === undefined ? undefined : { input, output, cacheRead, cacheWrite }
  }
  const [price, dearer] = [priceAt(), priceAt(0)]
  const tokens = typeof rates.input_mtok === 'object' ? rates.input_mtok.tiers[0]?.start : undefined
  return price && dearer && tokens ? { ...price, above: { ...dearer, tokens } } : price
}
