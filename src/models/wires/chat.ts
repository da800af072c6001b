// OpenAI's Chat Completions, which most other servers speak too.
import type { JsonObject } from '../../base/schema.ts'
import { callsOf, textOf } from '../blocks.ts'
import { effortFor } from '../effort.ts'
import { isMedia, mediaIn } from '../media.ts'
import { chosenOutputLimit, type Target, uses, type Wire } from '../target.ts'
import { wireName } from '../tool-specs.ts'
import type { Block, MediaBlock } from '../types.ts'
import { cacheControl } from './anthropic.ts'
import { ChatDecoder, REASONING_FIELDS } from './chat-decoder.ts'
import { dataUrl, isMistral, resultText, shortId } from './openai-common.ts'

export const chatWire: Wire = {
  path: () => '/chat/completions',

  preamble: (system, tools) => ({
    tools:
      tools.length === 0
        ? undefined
        : tools.map(({ input_schema, ...tool }) => ({
            type: 'function',
            function: { ...tool, parameters: input_schema },
          })),
    messages: system ? [{ role: 'system', content: system }] : [],
  }),

  items: ({ role, blocks }, target) => (role === 'user' ? userItems(blocks, target) : [assistantItem(blocks, target)]),

  fields(request, target) {
    const { id } = target.model
    const effort = effortFor(request, target)
    const isOpenRouter = target.provider.name === 'openrouter'
    return {
      model: id,
      stream: true,
      stream_options: uses(target, 'usage') ? { include_usage: true } : undefined,
      [/^(gpt-\d|o\d)/.test(id) ? 'max_completion_tokens' : 'max_tokens']: chosenOutputLimit(target),
      ...(effort && (isOpenRouter ? { reasoning: { effort } } : { reasoning_effort: effort })),
      // Anthropic alone caches nothing unless asked.
      cache_control: isOpenRouter && id.startsWith('anthropic/') ? cacheControl(target) : undefined,
    }
  },

  decoder: (emit, { tools }) => new ChatDecoder(emit, tools),
}

/** A tool message holds text alone, so a result's images follow in a user message. */
function userItems(blocks: readonly Block[], target: Target): JsonObject[] {
  const results = blocks
    .filter((block) => block.type === 'tool_result')
    .map((result) => ({ role: 'tool', tool_call_id: shortId(result.tool_use_id, target), content: resultText(result) }))
  const rest = blocks.flatMap((block) => (block.type === 'tool_result' ? mediaIn(block) : block))
  if (rest.length === 0) return results
  const content = rest.some(isMedia)
    ? rest.map((block) => (isMedia(block) ? mediaPart(block) : { type: 'text', text: textOf([block]) }))
    : textOf(rest)
  // Mistral's models reject a user message straight after a tool's.
  const pause = results.length > 0 && isMistral(target) ? [{ role: 'assistant', content: 'I have the results.' }] : []
  return [...results, ...pause, { role: 'user', content }]
}

function mediaPart(block: MediaBlock): JsonObject {
  if (block.type === 'image') return { type: 'image_url', image_url: { url: dataUrl(block) } }
  return { type: 'file', file: { filename: 'document.pdf', file_data: dataUrl(block) } }
}

function assistantItem(blocks: readonly Block[], target: Target): JsonObject {
  const calls = callsOf(blocks).map(({ id, name, input }) => ({
    id: shortId(id, target),
    type: 'function',
    function: { name: wireName(name), arguments: JSON.stringify(input) },
  }))
  return {
    role: 'assistant',
    content: textOf(blocks),
    tool_calls: calls.length > 0 ? calls : undefined,
    ...reasoningOf(blocks),
  }
}

function reasoningOf(blocks: readonly Block[]): JsonObject {
  const details = blocks.flatMap((block) => (block.type === 'redacted_thinking' ? JSON.parse(block.data) : []))
  if (details.length > 0) return { reasoning_details: details }
  const thoughts = blocks.filter((block) => block.type === 'thinking')
  const field = REASONING_FIELDS.find((name) => name === thoughts[0]?.signature)
  return field ? { [field]: thoughts.map(({ thinking }) => thinking).join('') } : {}
}
