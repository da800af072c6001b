// What this layer knows about a model beyond the `Model` that it hands out.
import { positiveInteger } from '../base/env.ts'
import type { JsonObject } from '../base/schema.ts'
import type { Keys } from './keys.ts'
import type { Price } from './price.ts'
import type { Provider } from './providers.ts'
import type { Block, Effort, Message, Model, ModelRequest, ModelsOptions, ToolSpec } from './types.ts'

export interface Traits {
  contextWindow: number
  maxOutputTokens: number
  price?: Price
  /** Whether the model decides how long to think, or takes a budget in tokens. Absent when it does not think. */
  thinking?: 'adaptive' | 'budget'
  /** The thinking type that turns thinking off, where there is one. */
  thinkingOff?: string
  efforts?: readonly Effort[]
  textOnly?: boolean
}

/** Parts of a request that we can do without when a server rejects them. */
export type Feature = 'thinking' | 'effort' | 'caching' | 'usage'

/** How a model is reached. */
export interface Route {
  wire: Wire
  transport: Transport
  /** Where only the route can know them. */
  traits?: Traits
}

export interface Target extends Route {
  model: Model
  provider: Provider
  traits: Traits
  keys: Keys
  options: ModelsOptions
  /** What this model's server has turned down so far. */
  refused: { features: Set<Feature>; tools: Set<string>; thinkingOf: WeakSet<Message>; mediaOf: WeakSet<Message> }
  /** What is left of the window for the reply to a request, where the server has said so. */
  room: WeakMap<ModelRequest, number>
  hasAnswered: boolean
}

/** Neighbouring messages of one role, joined, with tool results first. */
export interface Turn {
  role: Message['role']
  blocks: Block[]
}

/** An event in the form of Anthropic's stream. */
export type WireEvent = JsonObject & { type: string }

export interface Decoder {
  event(data: JsonObject): void
  /** The stream has ended in good order; `announced` if the server said so first. */
  end?(announced: boolean): void
}

export interface Wire {
  path(target: Target): string
  headers?(target: Target): Record<string, string>
  /** The part of the body that stays the same. Its last key holds the list that the turns are added to. */
  preamble(system: string, tools: readonly ToolSpec[], target: Target): JsonObject
  items(turn: Turn, target: Target, previous?: Turn): unknown[]
  /** The rest of the body. */
  fields(request: ModelRequest, target: Target): JsonObject
  /** JSON text to splice in, so many bytes before the end of a turn, to have the prompt cached up to there. */
  cacheMarker?(target: Target): { text: string; fromEnd: number } | undefined
  decoder(emit: (event: WireEvent) => void, request: ModelRequest, target: Target): Decoder
}

export interface Delivery {
  target: Target
  body: readonly Buffer[]
  signal: AbortSignal
  batchMs?: number
  /** Called at any sign of life from the server. */
  onAlive(): void
  onRequestId(id: string): void
  /** May throw, which ends the delivery. */
  onData(data: JsonObject): void
  /** The server has said that the stream is over. */
  onDone(): void
}

/** Sends one request and resolves when its stream has ended. */
export type Transport = (delivery: Delivery) => Promise<void>

export function uses(target: Target, feature: Feature): boolean {
  return !target.refused.features.has(feature)
}

/** A small window also bounds the reply, or there would be no room for the prompt. */
export function setWindow(target: Target, contextWindow: number): void {
  const maxOutputTokens =
    chosenOutputLimit(target) ?? Math.min(target.model.maxOutputTokens, Math.floor(contextWindow / 4))
  target.model = { ...target.model, contextWindow, maxOutputTokens }
}

export function outputLimit(request: ModelRequest, target: Target): number {
  return target.room.get(request) ?? target.model.maxOutputTokens
}

/** Where the limit is optional we send only the user's own: a guess that is too high gets the request rejected. */
export function chosenOutputLimit({ options, provider, model }: Target): number | undefined {
  return positiveInteger(options.env, 'CLAUDE_CODE_MAX_OUTPUT_TOKENS') ?? provider.models?.[model.id]?.maxOutputTokens
}
