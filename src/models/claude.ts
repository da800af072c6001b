// Claude models are listed here, so that the usual start-up needs no catalogue. A test keeps the two in step.
import type { Price } from './price.ts'
import type { Traits } from './target.ts'
import { EFFORTS } from './types.ts'

export const CLAUDE_ALIASES: Readonly<Record<string, string>> = {
  sonnet: 'claude-sonnet-5-6',
  opus: 'claude-opus-5-6',
  haiku: 'claude-haiku-5-5',
  fable: 'claude-fable-5-2',
}

function price(input: number, output: number, cacheRead = input / 10): Price {
  return { input, output, cacheRead, cacheWrite: input * 1.25 }
}

const ADAPTIVE: Traits = { contextWindow: 1_000_000, maxOutputTokens: 64_000, thinking: 'adaptive', efforts: EFFORTS }
const OPTIONAL: Traits = { ...ADAPTIVE, thinkingOff: 'disabled' }
const BUDGETED: Traits = { contextWindow: 200_000, maxOutputTokens: 32_000, thinking: 'budget' }
export const UNLISTED_CLAUDE: Traits = { ...ADAPTIVE, contextWindow: 200_000, maxOutputTokens: 32_000 }

export const CLAUDE_MODELS: Readonly<Record<string, Traits>> = {
  'claude-sonnet-5-6': { ...ADAPTIVE, price: price(2, 10, 0.1) },
  'claude-opus-5-6': { ...ADAPTIVE, price: price(4, 20, 0.2) },
  'claude-fable-5-2': { ...ADAPTIVE, price: price(8, 40, 0.2) },
  'claude-haiku-5-5': { ...ADAPTIVE, price: { ...price(0.1, 0.5), above: { tokens: 100_000, ...price(0.5, 2.5) } } },
  'claude-sonnet-5-5': { ...ADAPTIVE, thinkingOff: 'between_tools', price: price(2, 10, 0.1) },
  'claude-opus-5-5': { ...ADAPTIVE, price: price(4, 20, 0.2) },
  'claude-fable-5-1': { ...ADAPTIVE, price: price(10, 50, 0.25) },
  'claude-fable-5': { ...ADAPTIVE, price: price(10, 50) },
  'claude-sonnet-5': { ...OPTIONAL, price: price(2, 10) },
  'claude-opus-5': { ...OPTIONAL, price: price(5, 25) },
  'claude-opus-4-8': { ...OPTIONAL, price: price(5, 25) },
  'claude-opus-4-7': { ...OPTIONAL, price: price(5, 25) },
  'claude-opus-4-6': { ...OPTIONAL, efforts: ['low', 'medium', 'high', 'max'], price: price(5, 25) },
  'claude-sonnet-4-6': { ...OPTIONAL, efforts: ['low', 'medium', 'high', 'max'], price: price(3, 15) },
  'claude-opus-4-5': { ...BUDGETED, efforts: ['low', 'medium', 'high'], price: price(5, 25) },
  'claude-sonnet-4-5': { ...BUDGETED, price: price(3, 15) },
  'claude-haiku-4-5': { ...BUDGETED, price: price(1, 5) },
  'claude-opus-4-1': { ...BUDGETED, price: price(15, 75) },
  'claude-opus-4': { ...BUDGETED, price: price(15, 75) },
  'claude-sonnet-4': { ...BUDGETED, price: price(3, 15) },
}

/** Looks past the dates, regions and versions that providers add to an id. */
export function claudeTraits(id: string): Traits | undefined {
  return CLAUDE_MODELS[/claude-[a-z]+(-\d{1,2}(?!\d))+/.exec(id)?.[0] ?? '']
}
