// From a Chat Completions request to what node-llama-cpp takes.
import type { JsonObject } from '../../base/schema.ts'
import type { FunctionCall, HistoryItem } from './library.ts'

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
