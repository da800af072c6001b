// Runs a GGUF model in this process, behind the Chat Completions wire.
import pLimit from 'p-limit'
import { positiveInteger } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { ModelError } from '../failures.ts'
import type { Address } from '../names.ts'
import type { Delivery, Route } from '../target.ts'
import type { ModelsOptions } from '../types.ts'
import { chatWire } from '../wires/chat.ts'
import { type ChatRequest, functionsOf, historyOf, withoutNulls } from './conversation.ts'
import type { LlamaChat } from './library.ts'
import { loadRuntime } from './runtime.ts'
import { obtainWeights } from './weights.ts'

const DEFAULT_WINDOW = 32_768
/** Kept free, because the library drops old messages in silence once the window is full. */
const SPARE_TOKENS = 64
const SAMPLING = { temperature: 0.6, topP: 0.95, topK: 20, repeatPenalty: false }

/** Weights take gigabytes, so conversations share them and take turns. */
const loaded = new Map<string, Promise<LlamaChat>>()
const inTurn = pLimit(1)

export async function route({ provider, id }: Address, options: ModelsOptions): Promise<Route> {
  const file = await obtainWeights(id, options)
  const window = positiveInteger(options.env, 'CLAUDE_CODE_MAX_CONTEXT_TOKENS') ?? provider.models?.[id]?.contextWindow
  const loading = loaded.get(file) ?? load(file, window ?? DEFAULT_WINDOW, options)
  loaded.set(file, loading)
  const chat = await loading.catch((error) => {
    loaded.delete(file)
    throw new UserError(`${file} could not be loaded: ${messageOf(error)}`)
  })
  return {
    wire: chatWire,
    transport: (delivery) => inTurn(generate, chat, delivery),
    traits: {
      contextWindow: chat.context.contextSize,
      maxOutputTokens: 8192,
      textOnly: true,
      price: { input: 0, output: 0 },
    },
  }
}

async function load(modelPath: string, window: number, options: ModelsOptions): Promise<LlamaChat> {
  const library = await loadRuntime(options)
  const maxThreads = positiveInteger(options.env, 'REINS_LOCAL_THREADS')
  const llama = await library.getLlama({ build: 'never', logLevel: 'disabled', progressLogs: false, maxThreads })
  const model = await llama.loadModel({ modelPath })
  const context = await model.createContext({ contextSize: { max: window } })
  return new library.LlamaChat({ contextSequence: context.getSequence() })
}

async function generate(chat: LlamaChat, { target, body, signal, onAlive, onData }: Delivery): Promise<void> {
  const request: ChatRequest = JSON.parse(Buffer.concat(body).toString())
  const [chatHistory, functions] = [historyOf(request), functionsOf(request)]
  const { contextText } = chat.chatWrapper.generateContextState({ chatHistory, availableFunctions: functions })
  const usage = { prompt_tokens: contextText.tokenize(chat.model.tokenizer).length, completion_tokens: 0 }
  const contextWindow = chat.context.contextSize
  const room = contextWindow - usage.prompt_tokens - SPARE_TOKENS
  if (room <= 0) {
    const message = `The prompt is too long: ${usage.prompt_tokens} tokens, for a window of ${contextWindow}.`
    throw new ModelError('context_overflow', message, { contextWindow })
  }

  const send = (delta: JsonObject, finish_reason?: string): void =>
    onData({ choices: [{ delta, finish_reason }], usage })
  const { functionCalls = [], metadata } = await chat.generateResponse(chatHistory, {
    ...SAMPLING,
    functions,
    signal,
    maxTokens: Math.min(room, target.model.maxOutputTokens),
    contextShift: { size: 1 },
    onResponseChunk({ text, segmentType }) {
      onAlive()
      usage.completion_tokens += chat.model.tokenize(text).length
      send(segmentType === 'thought' ? { reasoning: text } : { content: text })
    },
    onFunctionCallParamsChunk: onAlive,
  })
  const tool_calls = functionCalls.map(({ functionName: name, params }, index) => ({
    index,
    function: { name, arguments: withoutNulls(params) },
  }))
  usage.completion_tokens += chat.model.tokenize(tool_calls.map((call) => call.function.arguments).join('')).length
  send({ tool_calls }, metadata.stopReason === 'maxTokens' ? 'length' : 'stop')
}
