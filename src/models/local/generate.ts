// Answers one Chat Completions request with a loaded model.
import type { JsonObject } from '../../base/schema.ts'
import { ModelError } from '../failures.ts'
import type { Delivery } from '../target.ts'
import { type ChatRequest, historyOf } from './conversation.ts'
import type { LlamaChat } from './library.ts'
import { offerTools } from './tools.ts'

/** Kept free, because the library drops old messages in silence once the window is full. */
const SPARE_TOKENS = 64

export async function generate(chat: LlamaChat, { target, body, signal, onAlive, onData }: Delivery): Promise<void> {
  const request: ChatRequest = JSON.parse(Buffer.concat(body).toString())
  const [chatHistory, functions] = [historyOf(request), offerTools(chat.chatWrapper, request)]
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory })
  const promptTokens = contextText.tokenize(chat.model.tokenizer).length
  const maxTokens = Math.min(roomAfter(promptTokens, chat), target.model.maxOutputTokens)
  const writtenBefore = chat.sequence.tokenMeter.usedOutputTokens

  const { functionCalls = [], metadata } = await chat.generateResponse(chatHistory, {
    ...samplingOf(chat),
    functions,
    signal,
    maxTokens,
    contextShift: { size: 1 },
    onResponseChunk({ text, segmentType }) {
      onAlive()
      onData({ choices: [{ delta: segmentType === 'thought' ? { reasoning: text } : { content: text } }] })
    },
    onFunctionCallParamsChunk: onAlive,
  })
  const tool_calls = functionCalls.map(({ functionName: name, params }, index) => ({
    index,
    function: { name, arguments: JSON.stringify(params) },
  }))
  onData({
    choices: [{ delta: { tool_calls }, finish_reason: metadata.stopReason === 'maxTokens' ? 'length' : 'stop' }],
    usage: {
      prompt_tokens: promptTokens,
      completion_tokens: chat.sequence.tokenMeter.usedOutputTokens - writtenBefore,
    },
  })
}

function roomAfter(promptTokens: number, { context: { contextSize: contextWindow } }: LlamaChat): number {
  const room = contextWindow - promptTokens - SPARE_TOKENS
  if (room > 0) return room
  const message = `The prompt is too long: ${promptTokens} tokens, for a window of ${contextWindow}.`
  throw new ModelError('context_overflow', message, { contextWindow })
}

/** What the model's makers recommend, where the file says so. The rest is Qwen's advice for code. */
function samplingOf({ model }: LlamaChat): JsonObject {
  const { temp = 0.6, top_p = 0.95, top_k = 20 } = model.fileInfo.metadata.general.sampling ?? {}
  return { temperature: temp, topP: top_p, topK: top_k, repeatPenalty: false }
}
