// The two transports that need no network. The SDK's own stdio transport would leave a wrapper's children behind.
import { deserializeMessage, type JSONRPCMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../base/schema.ts'
import { attempt } from '../../../store/attempt.ts'
import { McpFailure } from '../failure.ts'
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../limits.ts'
import type { ServerProcess } from './server-process.ts'

export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** The SDK recognises a stdio transport by these two, and then takes an unanswered version probe for an older server. */
  readonly pid = null
  readonly stderr = null
  private line = ''

  constructor(private readonly process: ServerProcess) {}

  async start(): Promise<void> {
    this.process.child.stdout?.setEncoding('utf8').on('data', (text: string) => this.receive(text))
    void this.process.gone.then((reason) => this.onerror?.(new McpFailure('lost', reason)))
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.process.child.stdin?.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    this.onclose?.()
  }

  private receive(text: string): void {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.endLine()
      this.line += piece
    }
    if (this.line.length <= MAX_MESSAGE_BYTES) return
    this.line = ''
    this.onerror?.(new McpFailure('lost', MESSAGE_TOO_LARGE))
  }

  /** Many servers print their logs between the messages. Failing to parse each such line would be slow. */
  private endLine(): void {
    const { line } = this
    this.line = ''
    const message = line.includes('"jsonrpc"') && attempt(() => deserializeMessage(line))
    if (message) this.onmessage?.(message)
  }
}

/** To a server in the process of the program that embeds Reins. */
export class HostTransport implements Transport {
  onclose?: () => void
  onmessage?: (message: JSONRPCMessage) => void

  constructor(private readonly exchange: (message: JsonObject) => Promise<JsonObject | undefined>) {}

  async start(): Promise<void> {}

  async send(message: JSONRPCMessage): Promise<void> {
    const answer = await this.exchange(message)
    if (answer && 'id' in message && 'method' in message) this.onmessage?.(answer as JSONRPCMessage)
  }

  async close(): Promise<void> {
    this.onclose?.()
  }
}
