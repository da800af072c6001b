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
    { description, params: optionalAsNullable(parameters) },
  ])
  return entries && Object.fromEntries(entries)
}

/** Its grammar requires every property, so the model is let off with a null, which `withoutNulls` removes. */
function optionalAsNullable(schema: unknown): unknown {
  if (!isObject(schema)) return schema
  const { anyOf, oneOf = anyOf, items, properties, required, ...rest } = schema
  if (Array.isArray(oneOf)) return { description: rest.description, oneOf: oneOf.map(optionalAsNullable) }
  if (!isObject(properties)) return { ...rest, items: optionalAsNullable(items) }
  const entries = Object.entries(properties).map(([key, value]) => {
    const inner = optionalAsNullable(value) as JsonObject
    const isRequired = Array.isArray(required) && required.includes(key)
    return [
      key,
      isRequired
        ? inner
        : { description: inner.description, oneOf: [{ type: 'null' }, { ...inner, description: undefined }] },
    ]
  })
  return { ...rest, properties: Object.fromEntries(entries) }
}

export function withoutNulls(params: unknown): string {
  return JSON.stringify(params ?? {}, (_key, value) => value ?? undefined)
}
