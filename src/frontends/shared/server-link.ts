// Carries JSON-RPC between a session and an MCP server in the caller's process. To the server, it is a transport.
import type { JsonObject } from '../../base/schema.ts'
import type { McpSdkServerConfigWithInstance } from '../sdk/types/mcp.ts'

const METHOD_NOT_FOUND = { code: -32601, message: 'An in-process server cannot send requests.' }

export class ServerLink {
  onmessage?: (message: JsonObject) => void
  onclose?: () => void
  private connecting?: Promise<void>
  private readonly waiting = new Map<unknown, (answer: JsonObject) => void>()

  constructor(readonly instance: McpSdkServerConfigWithInstance['instance']) {}

  async exchange(message: JsonObject): Promise<JsonObject | undefined> {
    this.connecting ??= this.instance.connect(this as never)
    await this.connecting
    const answer =
      'id' in message ? new Promise<JsonObject>((resolve) => this.waiting.set(message.id, resolve)) : undefined
    this.onmessage?.(message)
    return answer
  }

  async start(): Promise<void> {}

  /** From the server. */
  async send(message: JsonObject): Promise<void> {
    const { id, method } = message
    if (method === undefined) {
      this.waiting.get(id)?.(message)
      this.waiting.delete(id)
    } else if (id !== undefined) {
      this.onmessage?.({ jsonrpc: '2.0', id, error: METHOD_NOT_FOUND })
    }
  }

  async close(): Promise<void> {
    this.onclose?.()
  }
}
