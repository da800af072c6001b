// Open models often print a tool call as text, when their server has no parser for it. Such calls are taken as calls.
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import { textOf } from '../blocks.ts'
import { toolCalled } from '../tool-specs.ts'
import type { Reply, ToolSpec } from '../types.ts'

export interface PrintedCall {
  name: string
  json: string
}

export const CALL_TAGS = ['<tool_call>', '<function=', '[TOOL_CALLS]', '<|python_tag|>']
const WRAPPERS = /<\/?tool_call>|\[TOOL_CALLS\]|<\|python_tag\|>|(?=<function=)/
const FENCED = /^```json\n([\s\S]*)\n```$/
const CALL_NAMES = /(?:<function=|<invoke name="|\{\s*"(?:name|tool)"\s*:\s*")([\w-]+)/g

/** Nothing, unless the whole text is calls to tools that were offered. An example among prose must not run. */
export function printedCalls(text: string, tools: readonly ToolSpec[]): PrintedCall[] {
  const body = FENCED.exec(text.trim())?.[1] ?? text
  const whole = parseJson(body)
  const pieces = whole === undefined ? body.split(WRAPPERS).filter((piece) => piece.trim()) : [body]
  const isTagged = CALL_TAGS.some((tag) => body.trimStart().startsWith(tag))
  const calls = pieces.flatMap((piece) => callsIn(piece.trim(), tools, isTagged))
  const isOffered = (call?: PrintedCall): call is PrintedCall => Boolean(call && toolCalled(call.name, tools))
  return calls.every(isOffered) ? calls : []
}

/** Explains an answer that holds what looks like a call, in a form or place where it is not safe to take it as one. */
export function missedCallNotice(
  { content, model, stopReason }: Reply,
  tools: readonly ToolSpec[],
): string | undefined {
  if (stopReason !== 'end_turn') return undefined
  const name = [...textOf(content).matchAll(CALL_NAMES)].find(([, name = '']) => toolCalled(name, tools))?.[1]
  const fix =
    "Use a model trained for tools, with the server's tool parser on (llama.cpp: --jinja; vLLM: --tool-call-parser)."
  return name && `${model.name} printed a tool call to ${name} as text, so it did not run. ${fix}`
}

function callsIn(piece: string, tools: readonly ToolSpec[], isTagged: boolean): (PrintedCall | undefined)[] {
  const [, name, inner = ''] = /^<function=([\w-]+)>([\s\S]*)<\/function>$/.exec(piece) ?? []
  if (name) return [{ name, json: xmlArguments(inner, toolCalled(name, tools)) }]
  const value = parseJson(piece)
  if (value !== undefined) return [value].flat().map(jsonCall)
  // Passed on as it is, so that the model is told what is wrong with it.
  const meant = isTagged ? /^\{\s*"name"\s*:\s*"([\w-]+)"/.exec(piece)?.[1] : undefined
  return [meant ? { name: meant, json: piece } : undefined]
}

function jsonCall(value: unknown): PrintedCall | undefined {
  if (!isObject(value) || typeof value.name !== 'string') return undefined
  const input = value.arguments ?? value.parameters
  if (input === undefined) return undefined
  return { name: value.name, json: typeof input === 'string' ? input : JSON.stringify(input) }
}

/** Qwen's form, in which only the schema says whether a value is text. */
function xmlArguments(inner: string, tool?: ToolSpec): string {
  if (inner.trim().startsWith('{')) return inner
  const { properties = {} } = (tool?.input_schema ?? {}) as { properties?: Record<string, JsonObject> }
  const entries = [...inner.matchAll(/<parameter=([\w-]+)>\n?([\s\S]*?)\n?<\/parameter>/g)].map(
    ([, key = '', value = '']) => [key, properties[key]?.type === 'string' ? value : (parseJson(value) ?? value)],
  )
  return JSON.stringify(Object.fromEntries(entries))
}
