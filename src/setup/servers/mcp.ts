// Reads `{ name: entry }` maps of MCP servers, from any scope.
import { type Infer, isObject } from '../../base/schema.ts'
import { didYouMean } from '../problems.ts'
import { checked, checkedMembers, replaceWith } from '../reading/checks.ts'
import { childPart, originOf } from '../reading/json-part.ts'
import { maskText, maskValue, maskWords } from '../reading/masking.ts'
import { admits, type Reader, report, reportSpelling } from '../reading/reader.ts'
import { expand, expandForShell, mapValues, sourceVariables, usesOption } from '../reading/variables.ts'
import type { JsonPart, McpServer, McpTransport } from '../types.ts'

const text = { type: 'string' } as const
const scalar = { type: ['string', 'number', 'boolean'] } as const
const scalars = { type: 'object', additionalProperties: scalar } as const

const ENTRY_SCHEMA = {
  type: 'object',
  properties: {
    type: text,
    command: text,
    args: { type: 'array', items: scalar },
    env: scalars,
    url: text,
    headers: scalars,
    headersHelper: text,
    oauth: {
      type: 'object',
      properties: { clientId: text, callbackPort: { type: 'integer' }, authServerMetadataUrl: text, scopes: text },
    },
    timeout: { type: 'number' },
    alwaysLoad: { type: 'boolean' },
  },
} as const

type Entry = Infer<typeof ENTRY_SCHEMA>
type WrittenTransport = Exclude<McpTransport, { type: 'sdk' }>

const TYPES = new Map<string, WrittenTransport['type']>([
  ['stdio', 'stdio'],
  ['http', 'http'],
  ['streamable-http', 'http'],
  ['sse', 'sse'],
  ['ws', 'ws'],
  ['websocket', 'ws'],
])
const MIN_TIMEOUT_MS = 1000

export function readMcpServers(part: JsonPart, reader: Reader): McpServer[] {
  return checkedMembers(part, '"mcpServers"', reader).flatMap(
    ([name, entry]) => readServer(name, entry, { ...reader, server: name }) ?? [],
  )
}

/** The map inside a file such as `.mcp.json`. Tutorials also print it without the wrapper. */
export function serversPart(file: JsonPart, reader: Reader): JsonPart {
  const wrapped = childPart(file, 'mcpServers')
  if (wrapped.value !== undefined || !isObject(file.value)) return isObject(file.value) ? wrapped : file
  const values = Object.values(file.value)
  if (values.length === 0) return wrapped
  if (values.every((value) => isObject(value) && ('command' in value || 'url' in value))) {
    const message = 'The servers are not inside "mcpServers". Reins reads them, but Claude Code does not.'
    report(reader, file, 'note', message, 'Wrap them in {"mcpServers": {…}}.')
    return file
  }
  const fix = 'servers' in file.value ? 'Rename "servers".' : undefined
  report(reader, file, 'error', 'There is no "mcpServers" key here, so no server loads.', fix)
  return wrapped
}

function readServer(name: string, part: JsonPart, reader: Reader): McpServer | undefined {
  // A host announces its own servers in this way, and hands them over separately.
  if (childPart(part, 'type').value === 'sdk') return undefined
  const entry = checked<Entry>(part, ENTRY_SCHEMA, `The MCP server "${name}"`, reader)
  const written = entry && writtenTransport(name, entry, part, reader)
  if (!written) return undefined
  const display = displayOf(written)
  const summary = `MCP server ${name}: ${[...detailsOf(written), display].join(' ')}`
  if (!admits(reader, { summary, content: written, runsCode: true, part })) return undefined
  const unset = new Set<string>()
  const transport = expanded(written, reader, (variable) => unset.add(variable))
  for (const variable of unset) {
    const message = `The MCP server "${name}" uses \${${variable}}, which is not set.`
    report(reader, part, 'warning', message, `Set it, or write \${${variable}:-default}.`)
  }
  return {
    name: reader.plugin ? `plugin:${reader.plugin.name}:${name}` : name,
    transport,
    display,
    state: 'url' in transport && transport.url === '' ? 'disabled' : 'enabled',
    timeoutMs: entry.timeout !== undefined && entry.timeout >= MIN_TIMEOUT_MS ? entry.timeout : undefined,
    alwaysLoad: entry.alwaysLoad,
    origin: originOf(part, reader),
  }
}

function writtenTransport(name: string, entry: Entry, part: JsonPart, reader: Reader): WrittenTransport | undefined {
  const skip = (cause: string, fix?: string): undefined =>
    report(reader, part, 'error', `The MCP server "${name}" is skipped. ${cause}`, fix)
  const { command, args = [], url, headersHelper, oauth } = entry
  const type = TYPES.get(entry.type ?? 'stdio')
  if (!type) return skip(`"${entry.type}" is not a transport.`, didYouMean(entry.type ?? '', [...TYPES.keys()]))
  if (entry.type === 'websocket') {
    const typePart = childPart(part, 'type')
    reportSpelling(reader, typePart, { written: '"websocket"', proper: '"ws"', repair: replaceWith(typePart, 'ws') })
  }
  if (type === 'stdio') {
    if (command) return { type, command, args: args.map(String), env: mapValues(entry.env, String) }
    return url === undefined
      ? skip('It has no "command".')
      : skip('It has a "url" but no "type".', 'Add "type": "http".')
  }
  if (url === undefined) return skip('It has no "url".')
  if (usesOption(headersHelper ?? '')) return skip('A shell would interpret ${user_config.…} in "headersHelper".')
  const headers = mapValues(entry.headers, String)
  return { type, url, headers, ...(headersHelper && { headersHelper }), ...(oauth && { oauth }) }
}

function expanded(written: WrittenTransport, reader: Reader, onUnset: (name: string) => void): WrittenTransport {
  const own = sourceVariables(reader, 'process')
  const fill = (value: string): string => expand(value, (name) => own(name) ?? reader.env[name], onUnset)
  if (written.type === 'stdio')
    return {
      ...written,
      command: fill(written.command),
      args: written.args.map(fill),
      env: mapValues(written.env, fill),
    }
  const helper = written.headersHelper && { headersHelper: expandForShell(written.headersHelper, reader) }
  return { ...written, url: fill(written.url), headers: mapValues(written.headers, fill), ...helper }
}

/** From the text as written, so that no variable's value can show. */
function displayOf(written: WrittenTransport): string {
  return written.type === 'stdio' ? maskWords([written.command, ...written.args]).join(' ') : maskText(written.url)
}

/** What else the user should see before trusting the entry. */
function detailsOf(written: WrittenTransport): string[] {
  if (written.type === 'stdio')
    return Object.entries(written.env).map(([key, value]) => `${key}=${maskValue(key, value)}`)
  const headers = Object.entries(written.headers).map(([key, value]) => `(${key}: ${maskValue(key, value)})`)
  return written.headersHelper ? [...headers, `(headers from: ${written.headersHelper})`] : headers
}
