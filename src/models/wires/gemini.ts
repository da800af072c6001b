// Google's Gemini API. A thought signature is kept as an opaque block beside the part that carried it.
import type { JsonObject } from '../../base/schema.ts'
import { callsOf, textOf } from '../blocks.ts'
import { budgetFor, effortFor } from '../effort.ts'
import { ModelError } from '../failures.ts'
import { mediaIn } from '../media.ts'
import { chosenOutputLimit, type Decoder, type Target, type Turn, uses, type Wire } from '../target.ts'
import { wireName } from '../tool-specs.ts'
import type { Block, ModelRequest } from '../types.ts'
import { ReplyWriter } from './reply-writer.ts'

interface Part {
  text?: string
  thought?: boolean
  thoughtSignature?: string
  functionCall?: { id?: string; name?: string; args?: JsonObject }
}

interface Chunk {
  candidates?: { content?: { parts?: Part[] }; finishReason?: string }[]
  promptFeedback?: { blockReason?: string }
  usageMetadata?: {
    promptTokenCount?: number
    cachedContentTokenCount?: number
    candidatesTokenCount?: number
    thoughtsTokenCount?: number
  }
}

/** Google's stand-in for the signature of a call that another model made. */
const UNSIGNED = 'skip_thought_signature_validator'
const REFUSALS = /SAFETY|RECITATION|BLOCKLIST|PROHIBITED|SPII|LANGUAGE/

export const geminiWire: Wire = {
  path: ({ model }) => `/v1beta/models/${encodeURIComponent(model.id)}:streamGenerateContent?alt=sse`,

  preamble(system, tools) {
    const functionDeclarations = tools.map(({ input_schema, ...tool }) => ({
      ...tool,
      parametersJsonSchema: input_schema,
    }))
    return {
      systemInstruction: system ? { parts: [{ text: system }] } : undefined,
      tools: tools.length > 0 ? [{ functionDeclarations }] : undefined,
      contents: [],
    }
  },

  items: ({ role, blocks }, _target, previous) => [
    role === 'user' ? { role, parts: userParts(blocks, previous) } : { role: 'model', parts: modelParts(blocks) },
  ],

  fields: (request, target) => ({
    generationConfig: { maxOutputTokens: chosenOutputLimit(target), thinkingConfig: thinkingConfig(request, target) },
  }),

  decoder: (emit) => new GeminiDecoder(new ReplyWriter(emit)),
}

function thinkingConfig(request: ModelRequest, target: Target): JsonObject | undefined {
  const { thinking } = target.traits
  if (!thinking || !uses(target, 'thinking')) return undefined
  if (thinking === 'budget') return { includeThoughts: true, thinkingBudget: budgetFor(request, target) || undefined }
  return { includeThoughts: true, thinkingLevel: effortFor(request, target)?.toUpperCase() }
}

/** Responses are matched to calls by name and order. */
function userParts(blocks: readonly Block[], previous?: Turn): JsonObject[] {
  const results = blocks.filter((block) => block.type === 'tool_result')
  const responses = callsOf(previous?.blocks ?? []).map(({ id, name }) => {
    const result = results.find(({ tool_use_id }) => tool_use_id === id)
    const response = { [result?.is_error ? 'error' : 'output']: textOf(result?.content ?? '') }
    return { functionResponse: { id, name: wireName(name), response } }
  })
  const rest = blocks.flatMap((block): JsonObject[] =>
    block.type === 'text'
      ? [{ text: block.text }]
      : mediaIn(block).map(({ source }) => ({ inlineData: { mimeType: source.media_type, data: source.data } })),
  )
  return [...responses, ...rest]
}

function modelParts(blocks: readonly Block[]): Part[] {
  const signatureAt = (index: number): string | undefined => {
    const block = blocks[index]
    return block?.type === 'redacted_thinking' ? block.data : undefined
  }
  const firstCall = blocks.findIndex((block) => block.type === 'tool_use')
  return blocks.flatMap((block, index): Part[] => {
    if (block.type === 'text')
      return [{ text: block.text, thoughtSignature: firstCall < 0 ? signatureAt(index + 1) : undefined }]
    if (block.type !== 'tool_use') return []
    const functionCall = { id: block.id, name: wireName(block.name), args: block.input }
    return [{ functionCall, thoughtSignature: signatureAt(index - 1) ?? (index === firstCall ? UNSIGNED : undefined) }]
  })
}

class GeminiDecoder implements Decoder {
  private finishReason?: string
  private usage: Chunk['usageMetadata']
  private signature?: string

  constructor(private readonly writer: ReplyWriter) {}

  event({ candidates, promptFeedback, usageMetadata }: Chunk): void {
    const { content, finishReason } = candidates?.[0] ?? {}
    this.usage = usageMetadata ?? this.usage
    this.finishReason = promptFeedback?.blockReason ? 'SAFETY' : (finishReason ?? this.finishReason)
    for (const { text = '', thought, thoughtSignature, functionCall: call } of content?.parts ?? []) {
      this.signature = thoughtSignature ?? this.signature
      if (thought) this.writer.thinking(text)
      else this.writer.text(text)
      if (!call) continue
      this.writeSignature()
      this.writer.call(call.id, call.name ?? '', JSON.stringify(call.args ?? {}))
    }
  }

  end(): void {
    const reason = this.finishReason
    if (!reason) return
    const ending = reason === 'MAX_TOKENS' || reason === 'CONTINUATION' ? 'max_tokens' : 'end_turn'
    if (ending === 'end_turn' && reason !== 'STOP' && !REFUSALS.test(reason)) {
      throw new ModelError('server_error', `Gemini stopped with ${reason}.`)
    }
    this.writeSignature()
    const {
      promptTokenCount,
      cachedContentTokenCount,
      candidatesTokenCount = 0,
      thoughtsTokenCount = 0,
    } = this.usage ?? {}
    this.writer.finish(REFUSALS.test(reason) ? 'refusal' : ending, {
      prompt: promptTokenCount,
      cached: cachedContentTokenCount,
      output: candidatesTokenCount + thoughtsTokenCount,
    })
  }

  private writeSignature(): void {
    if (this.signature) this.writer.opaque(this.signature)
    this.signature = undefined
  }
}
