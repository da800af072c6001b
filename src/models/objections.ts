// When a server rejects a part of the request that we can do without, that part is left out from then on.
import { isThinking } from './blocks.ts'
import { announceChange, type ModelError } from './failures.ts'
import { mediaIn } from './media.ts'
import { forgetBody } from './request-body.ts'
import { type Feature, outputLimit, type Target, uses } from './target.ts'
import { wireName } from './tool-specs.ts'
import type { ModelRequest } from './types.ts'

const REPLAYED_THINKING =
  /signature|different conversation|thinking.{0,3} block|encrypted.content|reasoning.(item|content|details)|type 'reasoning'/i

const FEATURES: readonly { feature: Feature; pattern: RegExp; label: string }[] = [
  { feature: 'caching', pattern: /cache_control|prompt_cache/i, label: 'prompt caching' },
  { feature: 'usage', pattern: /stream_options/i, label: 'token counts' },
  { feature: 'effort', pattern: /effort|output_config|thinking.?level/i, label: 'an effort level' },
  { feature: 'thinking', pattern: /thinking|reasoning/i, label: 'thinking' },
]

const MEDIA = /image|multi-?modal|vision|pdf|document|content.{0,30}type/i
const OUTPUT_LIMIT = /max_tokens: \d+ > (\d+)/
const NO_ROOM = /context limit: (\d+) \+ \d+ > (\d+)/
/** With less room than this for the reply, it is better to compact. */
const LEAST_ROOM = 4000

/** True when the request has changed and is worth sending again. */
export function giveWay(error: ModelError, target: Target, request: ModelRequest): boolean {
  const { said = '' } = error.details
  if (fitReply(said, target, request)) return true
  // llama.cpp turns images down with a 500, and OpenRouter with a 404.
  if (error.kind !== 'invalid_request' && !/support.{0,20}image|image.{0,20}support/i.test(said)) return false
  const omitted =
    setToolAside(said, target, request) ??
    dropThinking(said, target, request) ??
    lowerOutputLimit(said, target) ??
    dropFeature(said, target) ??
    dropMedia(said, target, request)
  if (!omitted) return false
  forgetBody(request)
  announceChange(request, error.failure, `${target.model.name} goes on without ${omitted}: ${said}`)
  return true
}

/** Some servers want the prompt and the longest possible reply to fit the window together. */
function fitReply(said: string, target: Target, request: ModelRequest): boolean {
  const [, prompt, window] = NO_ROOM.exec(said) ?? []
  const room = Number(window) - Number(prompt)
  const helps = room >= LEAST_ROOM && room < outputLimit(request, target)
  if (helps) target.room.set(request, room)
  return helps
}

function setToolAside(said: string, { refused }: Target, { tools }: ModelRequest): string | undefined {
  if (!/schema|parameters|properties/i.test(said)) return undefined
  const offered = tools.filter(({ name }) => !refused.tools.has(name))
  const index = (/function_?declarations\[(\d+)/i.exec(said) ?? /\btools[.[](\d+)/.exec(said))?.[1]
  const tool = index ? offered[Number(index)] : offered.find(({ name }) => said.includes(`'${wireName(name)}'`))
  if (!tool) return undefined
  refused.tools.add(tool.name)
  return `the tool ${tool.name}`
}

/** Later thinking is bound to the history without these blocks, so it can go back as usual. */
function dropThinking(said: string, { refused, model }: Target, { messages }: ModelRequest): string | undefined {
  if (!REPLAYED_THINKING.test(said)) return undefined
  const replayed = messages.filter(
    (message) => message.author === model.name && !refused.thinkingOf.has(message) && message.content.some(isThinking),
  )
  for (const message of replayed) refused.thinkingOf.add(message)
  return replayed.length > 0 ? 'its earlier thinking' : undefined
}

function lowerOutputLimit(said: string, target: Target): string | undefined {
  const maxOutputTokens = Number(OUTPUT_LIMIT.exec(said)?.[1])
  if (!(maxOutputTokens < target.model.maxOutputTokens)) return undefined
  target.model = { ...target.model, maxOutputTokens }
  return `replies of over ${maxOutputTokens} tokens`
}

function dropFeature(said: string, target: Target): string | undefined {
  const found = FEATURES.find(({ feature, pattern }) => uses(target, feature) && pattern.test(said))
  if (found) target.refused.features.add(found.feature)
  return found?.label
}

/** One bad file is most likely the newest. A model that takes none loses them all. */
function dropMedia(said: string, { refused }: Target, { messages }: ModelRequest): string | undefined {
  if (!MEDIA.test(said)) return undefined
  const holders = messages.filter(
    (message) => !refused.mediaOf.has(message) && message.content.flatMap(mediaIn).length > 0,
  )
  for (const message of /support/i.test(said) ? holders : holders.slice(-1)) refused.mediaOf.add(message)
  return holders.length > 0 ? 'an image or PDF' : undefined
}
