// The protocol's conformance tool, on Node 20 too: it imports `fs.globSync`, which no client scenario calls.
import { register } from 'node:module'

const load = async (url, context, next) => {
  const loaded = await next(url, context)
  const isTool = url.endsWith('/conformance/dist/index.js')
  return isTool ? { ...loaded, source: String(loaded.source).replace('globSync as', 'readdirSync as') } : loaded
}

register(`data:text/javascript,${encodeURIComponent(`export const load = ${load}`)}`)
await import('@modelcontextprotocol/conformance/dist/index.js')
