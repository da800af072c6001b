// Anthropic Messages. Our own messages and events have this shape, so there is little to convert.
import { isOn } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import { isBlank } from '../blocks.ts'
import { budgetFor, effortFor, wantsNoThinking } from '../effort.ts'
import { outputLimit, type Target, uses, type Wire, type WireEvent } from '../target.ts'
import { wireName } from '../tool-specs.ts'
import type { Block, ModelRequest } from '../types.ts'

export const anthropicWire: Wire = {
  path: () => '/v1/messages',

  headers(target) {
    const betas = betasFor(target).join(',')
    return { 'anthropic-version': '2023-06-01', ...(betas && { 'anthropic-beta': betas }) }
  },

  preamble: (system, tools, target) => ({
    tools: tools.length > 0 ? tools : undefined,
    system: system ? [{ type: 'text', text: system, cache_control: cacheControl(target) }] : undefined,
    messages: [],
  }),

  items: ({ role, blocks }) => [{ role, content: blocks.map(acceptable) }],

  fields(request, target) {
    const effort = effortFor(request, target)
    return {
      model: target.model.id,
      max_tokens: outputLimit(request, target),
      stream: true,
      thinking: thinkingFor(request, target),
      output_config: effort && { effort },
      ...extraBody(target),
    }
  },

  cacheMarker(target) {
    const control = cacheControl(target)
    // It goes inside the turn's last block.
    return control && { text: `,"cache_control":${JSON.stringify(control)}`, fromEnd: '}]}'.length }
  },

  decoder: (emit) => ({
    event(data) {
      if (data.type === 'message') eventsOf(data).forEach(emit)
      else if (data.type !== 'ping') emit(data as WireEvent)
    },
  }),
}

/** On a cloud platform the model is named in the URL, and the body has fields of the platform's own. */
export function hostedAnthropicWire(own: (target: Target) => JsonObject): Wire {
  return {
    ...anthropicWire,
    fields: (request, target) => ({ ...anthropicWire.fields(request, target), model: undefined, ...own(target) }),
  }
}

export function betasFor({ options: { env, betas = [] } }: Target): string[] {
  return [...betas, ...(env.ANTHROPIC_BETAS ?? '').split(',')].map((beta) => beta.trim()).filter(Boolean)
}

export function cacheControl(target: Target): JsonObject | undefined {
  const { env } = target.options
  if (isOn(env, 'DISABLE_PROMPT_CACHING') || !uses(target, 'caching')) return undefined
  return { type: 'ephemeral', ttl: isOn(env, 'ENABLE_PROMPT_CACHING_1H') ? '1h' : undefined }
}

/** The stream that a whole message stands for. Some gateways answer with one, though asked to stream. */
function eventsOf({ content, stop_reason, ...message }: JsonObject): WireEvent[] {
  const blocks = (content as JsonObject[]).flatMap((content_block, index) => [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_stop', index },
  ])
  const start = { type: 'message_start', message: { ...message, content: [] } }
  return [start, ...blocks, { type: 'message_delta', delta: { stop_reason } }, { type: 'message_stop' }]
}

function acceptable(block: Block): Block {
  if (block.type === 'tool_use') return { ...block, name: wireName(block.name) }
  if (block.type !== 'tool_result') return block
  // Blank text is rejected here too, and so is an error with no content.
  const content = typeof block.content === 'string' ? block.content : block.content.filter((part) => !isBlank(part))
  return { ...block, content: content.length > 0 ? content : '(no output)' }
}

function thinkingFor(request: ModelRequest, target: Target): JsonObject | undefined {
  const { thinking, thinkingOff } = target.traits
  if (!thinking || !uses(target, 'thinking') || isOn(target.options.env, 'CLAUDE_CODE_DISABLE_THINKING')) {
    return undefined
  }
  if (thinking === 'budget') {
    const budget = budgetFor(request, target, 'high')
    return budget > 0 ? { type: 'enabled', budget_tokens: budget } : undefined
  }
  if (wantsNoThinking(request, target)) return thinkingOff ? { type: thinkingOff } : undefined
  // Newer models write their progress notes as thinking, which is blank unless a summary is asked for.
  return { type: 'adaptive', display: 'summarized' }
}

function extraBody({ options: { env } }: Target): JsonObject {
  const extra = env.CLAUDE_CODE_EXTRA_BODY ? parseJson(env.CLAUDE_CODE_EXTRA_BODY) : {}
  if (!isObject(extra)) throw new UserError('CLAUDE_CODE_EXTRA_BODY must hold a JSON object.')
  return extra
}
