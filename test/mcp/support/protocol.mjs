// An MCP server's behaviour, apart from any transport. `tools` replaces the listing, so tests can give it odd ones.
import { setTimeout as sleep } from 'node:timers/promises'

const text = (value) => ({ content: [{ type: 'text', text: value }] })
const plain = (name) => ({ name, description: `The ${name} tool.`, inputSchema: { type: 'object' } })

/** Returns a function from a request to its answer. `notify` sends a notification to the client. */
export function createResponder({ tools, instructions, pageSize = 1000, listChanged } = {}, notify = () => {}) {
  const actions = {
    reply: (input) => input.result,
    async slow({ ms }) {
      await sleep(ms)
      return text('slow result')
    },
    flood: ({ megabytes }) => text('x'.repeat(megabytes * 1024 * 1024)),
    grow() {
      listing.push(plain('grown'))
      notify({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' })
      return text('grew')
    },
  }
  const listing = tools ?? ['echo', ...Object.keys(actions)].map(plain)
  const methods = {
    initialize: ({ protocolVersion }) => ({
      protocolVersion,
      capabilities: { tools: { listChanged } },
      serverInfo: { name: 'scripted', version: '1.0.0' },
      instructions,
    }),
    'tools/list': ({ cursor = '0' }) => {
      const end = Number(cursor) + pageSize
      return { tools: listing.slice(Number(cursor), end), nextCursor: end < listing.length ? String(end) : undefined }
    },
    'tools/call': ({ name, arguments: input }) => actions[name]?.(input) ?? text(`${name} ${JSON.stringify(input)}`),
  }
  return async ({ id, method, params = {} }) => {
    if (id === undefined) return undefined
    if (!methods[method]) return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } }
    return { jsonrpc: '2.0', id, result: await methods[method](params) }
  }
}
