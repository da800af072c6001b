// From a Chat Completions request to what node-llama-cpp takes.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { FunctionCall, Functions, HistoryItem } from './library.ts'

export interface ChatRequest {
  tools?: { function: { name: string; description: string; parameters: JsonObject } }[]
  messages: {
    role: 'system' | 'user' | 'assistant' | 'tool'
    content: string
    tool_call_id?: string
    tool_calls?: { id: string; function: { name: string; arguments: string } }[]
  }[]
}

/** There, a call holds its own result, and the history ends with the response that is to be written. */
export function historyOf({ messages }: ChatRequest): HistoryItem[] {
  const results = new Map(messages.map(({ tool_call_id, content }) => [tool_call_id, content]))
  const history: HistoryItem[] = []
  const respond = (...parts: (string | FunctionCall)[]): void => {
    const last = history.at(-1)
    if (last?.type === 'model') last.response.push(...parts)
    else history.push({ type: 'model', response: parts })
  }
  for (const { role, content, tool_calls = [] } of messages) {
    if (role === 'system' || role === 'user') history.push({ type: role, text: content })
    if (role === 'assistant' && content) respond(content)
    for (const [index, { id, function: call }] of tool_calls.entries()) {
      const [params, result] = [JSON.parse(call.arguments), results.get(id) ?? '']
      respond({ type: 'functionCall', name: call.name, params, result, startsNewChunk: index === 0 })
    }
  }
  respond()
  return history
}

export function functionsOf({ tools }: ChatRequest): Functions | undefined {
  const entries = tools?.map(({ function: { name, description, parameters } }) => [
    name,
    { description, schema: parameters, params: grammarOf(parameters) },
  ])
  return entries && Object.fromEntries(entries)
}

/**
 * The library makes the model write every property that it is given, and a model forced to fill in an optional one
 * invents a value. So it is given only the required texts, and the tool checks the rest.
 */
function grammarOf({ properties, required }: JsonObject): JsonObject {
  const texts = Object.entries(isObject(properties) ? properties : {})
    .filter(([key, value]) => isObject(value) && value.type === 'string' && [required].flat().includes(key))
    .map(([key]) => [key, { type: 'string' }])
  return { type: 'object', properties: Object.fromEntries(texts), additionalProperties: true }
}
