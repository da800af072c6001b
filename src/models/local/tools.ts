// Offers tools to a model as a server would. Left alone, node-llama-cpp bends the prompt and the calls to its grammar.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { ChatRequest } from './conversation.ts'
import type { ChatWrapper, Functions } from './library.ts'

/** Puts the tools into every prompt from now on. Returns those that the library is to parse and constrain. */
export function offerTools(wrapper: ChatWrapper, { tools }: ChatRequest): Functions | undefined {
  const functionsWith = (paramsOf: (schema: JsonObject) => JsonObject): Functions | undefined =>
    tools &&
    Object.fromEntries(
      tools.map(({ function: { name, description, parameters } }) => [
        name,
        { description, params: paramsOf(parameters) },
      ]),
    )
  const availableFunctions = functionsWith((schema) => schema)
  const original: ChatWrapper = Object.getPrototypeOf(wrapper)
  wrapper.generateContextState = (state) =>
    original.generateContextState.call(wrapper, { ...state, availableFunctions })
  // Keeps results from being quoted as JSON. These switches are internal: check them when the pinned version changes.
  Object.assign(wrapper, { _flatFunctionResultString: true, _stringifyFunctionResult: false })
  return printsJsonCalls(wrapper) ? undefined : functionsWith(grammarOf)
}

/**
 * Such a call ends in `"}}`, one token, which the library's grammar forbids, so the model runs on with nonsense.
 * Unconstrained, it prints the call, and the Chat Completions wire reads that.
 */
function printsJsonCalls({ settings }: ChatWrapper): boolean {
  return /<tool_call>\s*\{/.test(String(settings.functions.call.prefix))
}

/** The model must write every property that is named here, and would invent values for optional ones. */
function grammarOf({ properties, required }: JsonObject): JsonObject {
  const texts = Object.entries(isObject(properties) ? properties : {})
    .filter(([key, value]) => isObject(value) && value.type === 'string' && [required].flat().includes(key))
    .map(([key]) => [key, { type: 'string' }])
  return { type: 'object', properties: Object.fromEntries(texts), additionalProperties: true }
}
