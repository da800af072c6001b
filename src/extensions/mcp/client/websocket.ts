import { once } from 'node:events'
import { deserializeMessage, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client'
import WebSocket from 'ws'
import { McpFailure } from '../failure.ts'
import { MAX_MESSAGE_BYTES } from '../limits.ts'

export class WebSocketTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  private socket: WebSocket | undefined

  constructor(
    private readonly url: URL,
    private readonly headers: Record<string, string>,
  ) {}

  async start(): Promise<void> {
    this.socket = new WebSocket(this.url, 'mcp', { headers: this.headers, maxPayload: MAX_MESSAGE_BYTES })
      .on('message', (data) => this.receive(data.toString()))
      .on('error', (error) => this.onerror?.(new McpFailure('lost', error.message)))
      .on('close', (code) => this.onerror?.(new McpFailure('lost', `It closed the connection with code ${code}`)))
    await once(this.socket, 'open')
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.socket?.send(JSON.stringify(message))
  }

  async close(): Promise<void> {
    this.socket?.terminate()
    this.onclose?.()
  }

  private receive(text: string): void {
    try {
      this.onmessage?.(deserializeMessage(text))
    } catch (error) {
      this.onerror?.(error as Error)
    }
  }
}
