// Built on node:http, because the first `fetch` costs more than the whole of our start-up.
import type { Agent, IncomingMessage, OutgoingHttpHeaders } from 'node:http'
import type { Env } from './env.ts'

export interface HttpRequest {
  /** Names the proxy, if there is one. */
  env: Env
  method?: string
  headers?: OutgoingHttpHeaders
  /** A list of buffers is sent as it stands, without being joined. */
  body?: string | readonly Buffer[]
  signal?: AbortSignal
  /** How much a paused response still takes in. */
  highWaterMark?: number
}

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/
const proxyAgents = new Map<string, Agent>()

/** Resolves once the headers are in, whatever the status. Follows no redirect. */
export async function request(address: string | URL, options: HttpRequest): Promise<IncomingMessage> {
  const { env, body, signal, highWaterMark, method = body === undefined ? 'GET' : 'POST' } = options
  const url = new URL(address)
  const transport = url.protocol === 'https:' ? await import('node:https') : await import('node:http')
  const agent = await proxyAgent(url, env)
  const chunks = typeof body === 'string' ? [Buffer.from(body)] : (body ?? [])
  const length = chunks.reduce((sum, chunk) => sum + chunk.length, 0)
  const headers = body === undefined ? options.headers : { ...options.headers, 'content-length': length }
  return new Promise((resolve, reject) => {
    const settings = { method, headers, agent, signal, highWaterMark }
    const outgoing = transport.request(url, settings, resolve).on('error', reject)
    // An abort just as the response ends reaches a socket that Node has stopped listening to.
    outgoing.on('socket', (socket) => outgoing.reusedSocket || socket.on('error', () => {}))
    for (const chunk of chunks) outgoing.write(chunk)
    outgoing.end()
  })
}

/** Reads at most `maxBytes` and drops the connection if there is more. */
export async function readBody(
  response: IncomingMessage,
  maxBytes: number,
): Promise<{ bytes: Buffer; truncated: boolean }> {
  const chunks: Buffer[] = []
  let length = 0
  for await (const chunk of response as AsyncIterable<Buffer>) {
    chunks.push(chunk)
    length += chunk.length
    if (length > maxBytes) break
  }
  return { bytes: Buffer.concat(chunks, Math.min(length, maxBytes)), truncated: length > maxBytes }
}

async function proxyAgent(url: URL, env: Env): Promise<Agent | undefined> {
  const variable = (name: string): string | undefined => env[name] || env[name.toUpperCase()]
  const isSecure = url.protocol === 'https:'
  // Many set HTTPS_PROXY alone and mean everything, but not a server on their own machine.
  const proxy =
    variable(isSecure ? 'https_proxy' : 'http_proxy') ||
    variable('all_proxy') ||
    (LOOPBACK.test(url.hostname) ? undefined : variable('https_proxy'))
  if (!proxy || bypassesProxy(url, variable('no_proxy') ?? '')) return undefined
  // Proxies commonly allow a tunnel to port 443 alone, so plain HTTP is forwarded.
  const ProxyAgent = isSecure
    ? (await import('https-proxy-agent')).HttpsProxyAgent
    : (await import('http-proxy-agent')).HttpProxyAgent
  const key = url.protocol + proxy
  const agent =
    proxyAgents.get(key) ?? new ProxyAgent(proxy.includes('://') ? proxy : `http://${proxy}`, { keepAlive: true })
  proxyAgents.set(key, agent)
  return agent
}

function bypassesProxy({ host, hostname }: URL, exceptions: string): boolean {
  return exceptions
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [host, hostname].some((name) => `.${name}`.endsWith(`.${entry}`)))
}
