// Gathers what it takes to talk to one model. Only Anthropic's wire is loaded at start-up.
import { positiveInteger } from '../base/env.ts'
import { UserError } from '../base/errors.ts'
import type { Keys } from './keys.ts'
import { type Address, nameOf } from './names.ts'
import type { Provider, WireName } from './providers.ts'
import { type Route, setWindow, type Target, type Wire } from './target.ts'
import { traitsOf } from './traits.ts'
import { overHttp } from './transports/http.ts'
import type { ModelsOptions } from './types.ts'
import { anthropicWire } from './wires/anthropic.ts'

const LONG_WINDOW = 1_000_000

const WIRES: Readonly<Record<WireName, () => Promise<Wire>>> = {
  anthropic: async () => anthropicWire,
  chat: async () => (await import('./wires/chat.ts')).chatWire,
  responses: async () => (await import('./wires/responses.ts')).responsesWire,
  gemini: async () => (await import('./wires/gemini.ts')).geminiWire,
}

const PLATFORMS = {
  bedrock: () => import('./transports/bedrock.ts'),
  vertex: () => import('./transports/vertex.ts'),
  local: () => import('./local/route.ts'),
}

export async function openTarget(address: Address, keys: Keys, options: ModelsOptions): Promise<Target> {
  const { provider, id, longWindow } = address
  checkUrl(provider)
  const route: Route = provider.platform
    ? await (await PLATFORMS[provider.platform]()).route(address, options)
    : { wire: await WIRES[provider.api](), transport: overHttp }
  const traits = { ...(route.traits ?? (await traitsOf(address, keys, options))), ...provider.models?.[id] }
  const maxOutputTokens = positiveInteger(options.env, 'CLAUDE_CODE_MAX_OUTPUT_TOKENS') ?? traits.maxOutputTokens
  const target: Target = {
    ...route,
    model: { name: nameOf(address), provider: provider.name, id, contextWindow: 0, maxOutputTokens },
    provider,
    traits,
    keys,
    options,
    refused: { features: new Set(), tools: new Set(), thinkingOf: new WeakSet(), mediaOf: new WeakSet() },
    room: new WeakMap(),
    hasAnswered: false,
  }
  const chosenWindow = positiveInteger(options.env, 'CLAUDE_CODE_MAX_CONTEXT_TOKENS')
  setWindow(target, chosenWindow ?? (longWindow && provider.claudeId ? LONG_WINDOW : traits.contextWindow))
  return target
}

function checkUrl({ name, baseUrl, platform, urlVariable }: Provider): void {
  if ((platform && !baseUrl) || (/^https?:\/\//i.test(baseUrl) && URL.canParse(baseUrl))) return
  const source = urlVariable ?? 'its "baseUrl" in ~/.reins/settings.json'
  throw new UserError(`The address of ${name} must be an http or https URL. Check ${source}.`)
}
