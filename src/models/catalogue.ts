// Windows, prices and capabilities of the hosted models that can call tools, from pi-ai's tables. Nothing is fetched.
import type { Api, Model } from '@earendil-works/pi-ai'
import type { Price } from './price.ts'
import type { Provider } from './providers.ts'
import type { Traits } from './target.ts'
import { EFFORTS } from './types.ts'

type Entry = Model<Api>

/** By the name in the provider's address. Each table is a chunk of its own. */
const TABLES: Readonly<Record<string, () => Promise<Record<string, Entry>>>> = {
  openai: async () => (await import('@earendil-works/pi-ai/providers/openai.models')).OPENAI_MODELS,
  googleapis: async () => (await import('@earendil-works/pi-ai/providers/google.models')).GOOGLE_MODELS,
  openrouter: async () => (await import('@earendil-works/pi-ai/providers/openrouter.models')).OPENROUTER_MODELS,
  cerebras: async () => (await import('@earendil-works/pi-ai/providers/cerebras.models')).CEREBRAS_MODELS,
  deepseek: async () => (await import('@earendil-works/pi-ai/providers/deepseek.models')).DEEPSEEK_MODELS,
  groq: async () => (await import('@earendil-works/pi-ai/providers/groq.models')).GROQ_MODELS,
  mistral: async () => (await import('@earendil-works/pi-ai/providers/mistral.models')).MISTRAL_MODELS,
  moonshot: async () => (await import('@earendil-works/pi-ai/providers/moonshotai.models')).MOONSHOTAI_MODELS,
  together: async () => (await import('@earendil-works/pi-ai/providers/together.models')).TOGETHER_MODELS,
  x: async () => (await import('@earendil-works/pi-ai/providers/xai.models')).XAI_MODELS,
}

const SNAPSHOT_DATE = /-\d{4}-\d\d-\d\d$/

export async function lookUp(provider: Provider, id: string): Promise<Traits | undefined> {
  const table = await tableOf(provider)
  const entry = table[id] ?? table[id.replace(SNAPSHOT_DATE, '')]
  return entry && traitsOf(entry)
}

/** Higher numbers tend to be newer, so those come first. */
export async function catalogueOf(provider: Provider): Promise<(Traits & { id: string })[]> {
  const version = ({ id }: Entry): number => Number(/^[a-z]+-(\d(\.\d+)?)\b/.exec(id)?.[1] ?? 0)
  const entries = Object.values(await tableOf(provider)).sort((a, b) => version(b) - version(a))
  return entries.map((entry) => ({ ...traitsOf(entry), id: entry.id }))
}

async function tableOf({ baseUrl, catalogue = '' }: Provider): Promise<Record<string, Entry>> {
  const owner = /^https:\/\/(?:[\w-]+\.)*([\w-]+)\.\w+(?:\/|$)/.exec(baseUrl)?.[1] ?? ''
  return (await (TABLES[owner] ?? TABLES[catalogue])?.()) ?? {}
}

function traitsOf(entry: Entry): Traits {
  const { contextWindow, maxTokens, input, reasoning, compat = {}, thinkingLevelMap: levels = {} } = entry
  const traits = {
    contextWindow,
    maxOutputTokens: maxTokens,
    price: priceOf(entry),
    textOnly: !input.includes('image'),
  }
  if (!reasoning) return traits
  if ('thinkingConfig' in compat && compat.thinkingConfig === 'budget') return { ...traits, thinking: 'budget' }
  // The two highest levels are there only if listed, and the others unless struck out.
  const efforts = EFFORTS.filter((level) =>
    level === 'xhigh' || level === 'max' ? levels[level] : levels[level] !== null,
  )
  return { ...traits, thinking: 'adaptive', efforts }
}

/** The tables write 0 for a rate that they do not know. */
function priceOf({ id, cost }: Entry): Price | undefined {
  const rates = ({ input, output, cacheRead, cacheWrite }: Entry['cost']): Price => ({
    input,
    output,
    cacheRead: cacheRead || undefined,
    cacheWrite: cacheWrite || undefined,
  })
  if (cost.input <= 0 && !id.endsWith(':free')) return undefined
  const [dearer] = cost.tiers ?? []
  return { ...rates(cost), above: dearer && { ...rates(dearer), tokens: dearer.inputTokensAbove } }
}
