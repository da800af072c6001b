// What a model can do: from the table of Claude models, else the catalogue, else its own server, else a cautious guess.
import { claudeTraits, UNLISTED_CLAUDE } from './claude.ts'
import type { Keys } from './keys.ts'
import type { Address } from './names.ts'
import type { Traits } from './target.ts'
import type { ModelsOptions } from './types.ts'

const GUESSED_WINDOW = { hosted: 128_000, selfHosted: 32_768 }
/** Any other model is taken to reason. A wrong guess costs one rejected request. */
const DOES_NOT_REASON = /gpt-[34]|-chat/

export async function traitsOf({ provider, id }: Address, keys: Keys, { env }: ModelsOptions): Promise<Traits> {
  const claude = provider.api === 'anthropic' ? claudeTraits(id) : undefined
  if (claude || provider.claudeId) return claude ?? UNLISTED_CLAUDE
  const listed = await (await import('./catalogue.ts')).lookUp(provider, id)
  if (listed) return listed

  const mustAsk = provider.server && !provider.models?.[id]?.contextWindow
  const served = mustAsk ? await (await import('./servers.ts')).servedWindow({ provider, keys, env }, id) : undefined
  const isOwnMachine = provider.server && provider.server !== 'compatible'
  return {
    contextWindow: served ?? GUESSED_WINDOW[isOwnMachine ? 'selfHosted' : 'hosted'],
    maxOutputTokens: 32_000,
    ...(!DOES_NOT_REASON.test(id) && { thinking: 'adaptive', efforts: ['low', 'medium', 'high'] }),
  }
}
