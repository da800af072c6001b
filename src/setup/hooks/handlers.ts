// One entry of a `hooks` list: what it runs, and how.
import { isObject, type JsonObject, schemaFaults } from '../../base/schema.ts'
import { setJsonValue } from '../../store/json-edit.ts'
import { didYouMean } from '../problems.ts'
import { asText, checked } from '../reading/checks.ts'
import { childPart } from '../reading/json-part.ts'
import { maskText, maskWords } from '../reading/masking.ts'
import { type Reader, report } from '../reading/reader.ts'
import { usesOption } from '../reading/variables.ts'
import type { Hook, HookHandler, JsonPart } from '../types.ts'

const text = { type: 'string' } as const
const filled = { type: 'string', minLength: 1 } as const
const texts = { type: 'array', items: text } as const
const flag = { type: 'boolean' } as const
const headers = { type: 'object', additionalProperties: text } as const

const HANDLERS = {
  command: {
    properties: { command: filled, args: texts, shell: { const: 'bash' }, async: flag, asyncRewake: flag },
    required: ['command'],
  },
  http: { properties: { url: filled, headers, allowedEnvVars: texts }, required: ['url'] },
  mcp_tool: { properties: { server: filled, tool: filled, input: { type: 'object' } }, required: ['server', 'tool'] },
  prompt: { properties: { prompt: filled, model: text, continueOnBlock: flag }, required: ['prompt'] },
  agent: { properties: { prompt: filled, model: text }, required: ['prompt'] },
} as const

const OPTIONS = {
  timeout: { type: 'number', exclusiveMinimum: 0 },
  statusMessage: text,
  once: flag,
  onFailure: { enum: ['block', 'continue'] },
} as const

type HookOptions = Pick<Hook, 'timeoutSeconds' | 'statusMessage' | 'once' | 'onFailure'>

export function readHandler(part: JsonPart, what: string, reader: Reader): HookHandler | undefined {
  const entry = part.value
  const skip = (cause: string, fix?: string): undefined =>
    report(reader, part, 'error', `${what} is skipped. ${cause}`, fix)
  if (!isObject(entry)) return skip('It must be an object.', 'Write {"type": "command", "command": "…"}.')
  const type = entry.type ?? ('command' in entry ? 'command' : undefined)
  if (type === undefined) return skip('It has no "type" and no "command".')
  if (!Object.hasOwn(HANDLERS, asText(type)))
    return skip(`${JSON.stringify(type)} is not a type of hook.`, didYouMean(asText(type), Object.keys(HANDLERS)))
  if (entry.shell === 'powershell') return skip('Reins does not support PowerShell.')
  const schema = HANDLERS[type as keyof typeof HANDLERS]
  if (!checked(part, schema, what, reader)) return undefined
  // Keys go in the schema's order, so that the runner can tell equal handlers by their JSON.
  const fields = Object.keys(schema.properties).flatMap((key) => (key in entry ? [[key, entry[key]]] : []))
  const handler = { type, ...Object.fromEntries(fields) } as HookHandler
  if (handler.type === 'command' && !handler.args && usesOption(handler.command)) {
    const message = `${what} cannot run, as a shell would interpret \${user_config.…}.`
    report(reader, part, 'error', message, 'Give it "args", or read $CLAUDE_PLUGIN_OPTION_<KEY>.')
  }
  return handler
}

export function noteMissingType(part: JsonPart, reader: Reader): void {
  if (childPart(part, 'type').value !== undefined) return
  const repair = (file: string): string => setJsonValue(file, [...part.path, 'type'], 'command')
  const message = 'This hook has no "type". Reins runs it as a command, but Claude Code does not.'
  report(reader, part, 'note', message, 'Add "type": "command".', repair)
}

/** A bad option is dropped alone, since the hook may be a guard. */
export function readHookOptions(part: JsonPart, reader: Reader): HookOptions {
  const options: JsonObject = {}
  for (const [key, schema] of Object.entries(OPTIONS)) {
    const option = childPart(part, key)
    if (option.value === undefined) continue
    const value =
      key === 'timeout' && typeof option.value === 'string' ? Number(option.value) || option.value : option.value
    const [fault] = schemaFaults(schema, value)
    if (fault) report(reader, option, 'warning', `The hook runs without its "${key}". ${fault.message}`)
    else options[key === 'timeout' ? 'timeoutSeconds' : key] = value
  }
  return options
}

/** What a handler runs, in one line. */
export function describeHandler(handler: HookHandler): string {
  switch (handler.type) {
    case 'command':
      return maskWords([handler.command, ...(handler.args ?? [])]).join(' ')
    case 'http':
      return `POST ${maskText(handler.url)}`
    case 'mcp_tool':
      return `${handler.tool} on the server ${handler.server}`
    case 'prompt':
    case 'agent':
      return `${handler.type} "${handler.prompt}"`
    case 'callback':
      return 'a callback of the host'
  }
}
