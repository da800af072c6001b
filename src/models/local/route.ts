// Runs a GGUF model in this process, behind the Chat Completions wire.
import pLimit from 'p-limit'
import { positiveInteger } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import type { Address } from '../names.ts'
import type { Route } from '../target.ts'
import type { ModelsOptions } from '../types.ts'
import { chatWire } from '../wires/chat.ts'
import { generate } from './generate.ts'
import type { LlamaChat } from './library.ts'
import { loadRuntime } from './runtime.ts'
import { obtainWeights } from './weights.ts'

const DEFAULT_WINDOW = 32_768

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
