import { readBody, request } from '../../base/http.ts'
import { isObject, parseJson } from '../../base/schema.ts'
import type { HookHandler } from '../../setup/types.ts'
import type { Invocation, Reply } from './types.ts'

type HttpHandler = Extract<HookHandler, { type: 'http' }>

const MAX_BODY_BYTES = 16 * 1024 * 1024

/** Throws unless the request reached the hook's own code. A status of 500 is that code failing, like an exit of 1. */
export async function postEvent(
  handler: HttpHandler,
  invocation: Invocation,
  signal: AbortSignal,
): Promise<Partial<Reply>> {
  const { input, services } = invocation
  const { allowedHttpHookUrls } = services.setup().settings
  if (allowedHttpHookUrls && !allowedHttpHookUrls.some((pattern) => fitsPattern(handler.url, pattern)))
    throw new Error('its address is not in allowedHttpHookUrls')
  const headers = { 'content-type': 'application/json', ...expandedHeaders(handler, invocation) }
  const response = await request(handler.url, { env: services.env(), headers, body: JSON.stringify(input), signal })
  const body = (await readBody(response, MAX_BODY_BYTES)).bytes.toString().trim()
  const status = response.statusCode ?? 0
  if (status === 500) return { code: 1, stderr: 'the server answered with status 500' }
  if (status >= 300) throw new Error(`the server answered with status ${status}`)
  return !body || isObject(parseJson(body)) ? { stdout: body } : { code: 1, stderr: "the server's answer is not JSON" }
}

function expandedHeaders(
  { headers = {}, allowedEnvVars = [] }: HttpHandler,
  { services }: Invocation,
): Record<string, string> {
  const policy = services.setup().settings.httpHookAllowedEnvVars
  const expand = (_: string, braced?: string, bare = ''): string => {
    const name = braced ?? bare
    const isAllowed = allowedEnvVars.includes(name) && (policy?.includes(name) ?? true)
    return (isAllowed && services.env()[name]?.replace(/[\r\n\0]/g, '')) || ''
  }
  const entries = Object.entries(headers)
  return Object.fromEntries(
    entries.map(([name, value]) => [name, value.replace(/\$\{(\w+)\}|\$([A-Za-z_]\w*)/g, expand)]),
  )
}

/** A `*` in the host stays in the host, so that `https://*.example.com/*` cannot be met by a path or a query. */
function fitsPattern(address: string, pattern: string): boolean {
  const [, origin = '', rest = ''] = /^([^/]*\/\/[^/]*)?(.*)$/s.exec(pattern) ?? []
  const source = (text: string, star: string): string => text.replace(/[^\w*]/g, '\\$&').replaceAll('*', star)
  const anyPath = origin.endsWith('*') ? '(/.*)?' : '/?'
  return new RegExp(`^${source(origin, '[^/?#@]*')}${source(rest, '.*') || anyPath}$`).test(new URL(address).href)
}
