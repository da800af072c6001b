// The part of node-llama-cpp that we use. The package is absent at build time, so its own types are too.
import type { JsonObject } from '../../base/schema.ts'

export interface FunctionCall {
  type: 'functionCall'
  name: string
  params: unknown
  result: string
  startsNewChunk: boolean
}

export type HistoryItem =
  { type: 'system' | 'user'; text: string } | { type: 'model'; response: (string | FunctionCall)[] }

export type Functions = Record<string, { description: string; params: JsonObject }>

interface LlamaContext {
  getSequence(): unknown
}

export interface ChatWrapper {
  settings: { functions: { call: { prefix: unknown } } }
  generateContextState(state: { chatHistory: HistoryItem[]; availableFunctions?: Functions }): {
    contextText: { tokenize(tokenizer: unknown): unknown[] }
  }
}

export interface LlamaChat {
  context: { contextSize: number }
  model: {
    tokenizer: unknown
    fileInfo: { metadata: { general: { sampling?: { temp?: number; top_p?: number; top_k?: number } } } }
  }
  chatWrapper: ChatWrapper
  generateResponse(
    history: HistoryItem[],
    options: JsonObject & { onResponseChunk(chunk: { text: string; segmentType?: string }): void },
  ): Promise<{ functionCalls?: { functionName: string; params: unknown }[]; metadata: { stopReason: string } }>
  sequence: { tokenMeter: { usedOutputTokens: number } }
}

export interface DownloadStatus {
  totalSize: number
  downloadedSize: number
}

export interface LlamaLibrary {
  getLlama(options: JsonObject): Promise<{
    loadModel(options: { modelPath: string }): Promise<{ createContext(options: JsonObject): Promise<LlamaContext> }>
  }>
  LlamaChat: new (options: { contextSequence: unknown }) => LlamaChat
  resolveModelFile(uri: string, options: JsonObject & { onProgress?(status: DownloadStatus): void }): Promise<string>
}
