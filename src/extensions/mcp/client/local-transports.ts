// The two transports that need no network. The SDK's own stdio transport would leave a wrapper's children behind.
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../base/schema.ts'
import { McpFailure } from '../failure.ts'
import { MAX_MESSAGE_BYTES, MESSAGE_TOO_LARGE } from '../limits.ts'
import type { ServerProcess } from './server-process.ts'

export class StdioTransport implements Transport {
  onclose?: () => void
  onerror?: (error: Error) => void
  onmessage?: (message: JSONRPCMessage) => void
  /** By these two the SDK knows that silence after a probe for the latest revision means an older server. */
  readonly pid = null
  readonly stderr = null
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES })

  constructor(private readonly process: ServerProcess) {}

  async start(): Promise<void> {
    this.process.child.stdout?.on('data', (chunk: Buffer) => this.receive(chunk))
    void this.process.gone.then((reason) => this.onerror?.(new McpFailure('lost', reason)))
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.process.child.stdin?.write(serializeMessage(message))
  }

  async close(): Promise<void> {
    this.onclose?.()
  }

  private receive(chunk: Buffer): void {
    try {
      this.buffer.append(chunk)
    } catch {
      this.onerror?.(new McpFailure('lost', MESSAGE_TOO_LARGE))
    }
    for (let message = this.nextMessage(); message; message = this.nextMessage()) this.onmessage?.(message)
  }

  private nextMessage(): JSONRPCMessage | null {
    for (;;) {
      try {
        return this.buffer.readMessage()
      } catch {
        // Many servers print their logs, as JSON, between the messages.
      }
    }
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
