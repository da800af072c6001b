import type { Usage } from './types.ts'

/** US dollars per million tokens. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
  /** Replaces this price for a request whose prompt is longer than `tokens`. */
  above?: Price & { tokens: number }
}

const DOLLARS_PER_SEARCH = 0.01
const HOUR_CACHE_RATIO = 2

export function promptTokens(usage: Usage): number {
  return usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
}

/** `hourWrites` is the part of the cache writes that is kept for an hour. */
export function costOf(usage: Usage, price: Price, hourWrites: number): number {
  if (price.above && promptTokens(usage) > price.above.tokens) return costOf(usage, price.above, hourWrites)
  const { input, output, cacheRead = input, cacheWrite = input } = price
  const millionths =
    usage.input_tokens * input +
    usage.output_tokens * output +
    usage.cache_read_input_tokens * cacheRead +
    (usage.cache_creation_input_tokens - hourWrites) * cacheWrite +
    hourWrites * input * HOUR_CACHE_RATIO
  return millionths / 1e6 + (usage.server_tool_use?.web_search_requests ?? 0) * DOLLARS_PER_SEARCH
}
