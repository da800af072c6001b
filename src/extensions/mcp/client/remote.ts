import {
  type JSONRPCMessage,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client'
import { within } from '../../../base/async.ts'
import { McpFailure, NOT_RESENT } from '../failure.ts'
import { FAREWELL_MS } from '../limits.ts'
import { storedTokens } from '../oauth/tokens.ts'
import { createFetch } from './fetch.ts'
import { headersFor } from './headers.ts'
import type { Link, RemoteConfig } from './link.ts'

const RECONNECTION = {
  maxRetries: 5,
  initialReconnectionDelay: 1000,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 30_000,
}
const BROKEN_STREAM = { code: -32000, message: `The connection broke before the answer came. ${NOT_RESENT}` }

export async function remoteTransport(config: RemoteConfig, link: Link): Promise<Transport> {
  if (!URL.canParse(config.url)) throw new Error(`Its address is not a URL: ${link.server.display}`)
  const url = new URL(config.url)
  const headers = await headersFor(config, link)
  if (config.type === 'ws') return new (await import('./websocket.ts')).WebSocketTransport(url, headers)
  const fetch = createFetch(link.services.env, link.signal)
  // Whoever sets this header has chosen a way to sign in, so its refusal is a plain failure.
  const options = {
    requestInit: { headers },
    ...(headers.authorization ? { fetch } : storedTokens(config, link, fetch)),
  }
  return config.type === 'sse'
    ? new SseTransport(url, options)
    : new HttpTransport(url, { ...options, reconnectionOptions: RECONNECTION })
}

class HttpTransport extends StreamableHTTPClientTransport {
  /** Left alone, a request whose stream breaks would wait for its answer until it timed out. */
  override async send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    const id = 'method' in message && 'id' in message ? message.id : undefined
    const giveUp = (): void => {
      // The SDK drops this if the real answer came first.
      if (id !== undefined) this.onmessage?.({ jsonrpc: '2.0', id, error: BROKEN_STREAM })
    }
    return super.send(message, { ...options, onRequestStreamEnd: options?.onRequestStreamEnd ?? giveUp })
  }

  override async close(): Promise<void> {
    await within(this.terminateSession(), FAREWELL_MS).catch(() => {})
    await super.close()
  }
}

class SseTransport extends SSEClientTransport {
  /** A session lives as long as its stream. The SDK would open another and go on without a handshake. */
  override async start(): Promise<void> {
    await super.start()
    const report = this.onerror
    this.onerror = (error) =>
      report?.(error instanceof SseError ? new McpFailure('lost', 'Its event stream ended') : error)
  }
}
