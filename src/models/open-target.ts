// Gathers what it takes to talk to one model. Only Anthropic's wire is loaded at start-up.
import { positiveInteger } from '../base/env.ts'
import { UserError } from '../base/errors.ts'
import { claudeTraits, UNLISTED_CLAUDE } from './claude.ts'
import type { Keys } from './keys.ts'
import { type Address, nameOf } from './names.ts'
import type { WireName } from './providers.ts'
import type { Target, Traits, Wire } from './target.ts'
import { overHttp } from './transports/http.ts'
import type { ModelsOptions } from './types.ts'
import { anthropicWire } from './wires/anthropic.ts'

const WIRES: Readonly<Record<WireName, () => Promise<Wire>>> = {
  anthropic: async () => anthropicWire,
  chat: async () => (await import('./wires/chat.ts')).chatWire,
}

export async function openTarget(address: Address, keys: Keys, options: ModelsOptions): Promise<Target> {
  const { provider, id, longWindow } = address
  if (!/^https?:\/\//i.test(provider.baseUrl) || !URL.canParse(provider.baseUrl)) {
    const source = provider.urlVariables?.[0] ?? 'its baseUrl'
    throw new UserError(`The address of ${provider.name} must be an http or https URL. Check ${source}.`)
  }
  const traits: Traits = claudeTraits(id) ?? UNLISTED_CLAUDE
  const contextWindow =
    positiveInteger(options.env, 'CLAUDE_CODE_MAX_CONTEXT_TOKENS') ?? (longWindow ? 1_000_000 : traits.contextWindow)
  const maxOutputTokens = positiveInteger(options.env, 'CLAUDE_CODE_MAX_OUTPUT_TOKENS') ?? traits.maxOutputTokens
  return {
    model: { name: nameOf(address), provider: provider.name, id, contextWindow, maxOutputTokens },
    provider,
    traits,
    wire: await WIRES[provider.api](),
    transport: overHttp,
    keys,
    options,
    refused: { features: new Set(), tools: new Set(), thinkingOf: new WeakSet() },
    hasAnswered: false,
  }
}
