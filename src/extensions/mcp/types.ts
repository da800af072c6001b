import type { Env } from '../../base/env.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { InputBlock } from '../../models/types.ts'
import type { McpServer, Origin, Places } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'

export interface McpServices {
  places: Places
  /** For servers' processes and for limits. It holds no provider key. */
  env: Env
  /** The folders that the agent may work in. */
  roots(): readonly string[]
  elicit(request: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer>
  /** A server's state or one of its lists has changed. */
  onChange(): void
  warn(text: string): void
}

export interface Elicitation {
  server: string
  message: string
  mode: 'form' | 'url'
  url?: string
  elicitationId?: string
  requestedSchema?: JsonObject
}

export interface ElicitationAnswer {
  action: 'accept' | 'decline' | 'cancel'
  content?: JsonObject
}

export interface McpStatus {
  name: string
  status: 'connected' | 'failed' | 'needs-auth' | 'pending' | 'disabled'
  display: string
  origin: Origin
  /** The server's first error, with no secret in it. */
  error?: string
  serverInfo?: { name: string; version: string }
  tools: { name: string; description: string }[]
  /** What its definitions would cost in context. */
  tokens: number
}

export interface McpPrompt {
  /** `mcp__<server>__<prompt>` */
  name: string
  description: string
  argumentHint?: string
  expand(argumentText: string, signal: AbortSignal): Promise<InputBlock[]>
}

/** The agent that an offer is made to. */
export interface Audience {
  contextWindow: number
  /** False for a tool that rules or the agent's definition hide. Searches obey it too. */
  isVisible(tool: string): boolean
  /** Asked at each use of a server's resources. */
  isDenied(server: string): boolean
}

/** What a model is offered of the servers' tools. */
export interface McpOffer {
  /** Sent with each request: the tools themselves, or the means to search and call them. */
  listed: Tool[]
  /** Servers' instructions, the names of deferred tools, and servers that are out of reach. */
  notice?: string
  /** What has changed since the offer was made, or since this was last asked: tools that came or went, servers lost. */
  news(): string | undefined
}

/** All the servers of a conversation, or of one subagent. */
export interface McpHub {
  /** Starts what is new, ends what is gone, and keeps the connections whose config is unchanged. */
  configure(servers: readonly McpServer[]): void
  /** Waits, for a bounded time, for the servers whose lists are not remembered from an earlier run. */
  ready(signal?: AbortSignal): Promise<void>
  /** Waits a moment for the remembered servers too, so that `statuses` can say whether they came up. */
  settled(): Promise<void>
  /** Every server's tools, listed or deferred. */
  tools(): Tool[]
  /** The tool as its server defines it now: connects that server first, so no remembered list decides a permission. */
  find(name: string, signal: AbortSignal): Promise<Tool | undefined>
  offer(audience: Audience): McpOffer
  statuses(): McpStatus[]
  prompts(): McpPrompt[]
  resources(): { server: string; uri: string; name: string }[]
  /** Throws with a message for the user. */
  readResource(server: string, uri: string, signal: AbortSignal): Promise<InputBlock[]>
  /** For hooks. Resolves to the result's text, and throws if the tool fails. */
  callTool(server: string, tool: string, input: JsonObject, signal: AbortSignal): Promise<string>
  reconnect(server: string): Promise<void>
  /** `showUrl` is given the address that the user must open. */
  login(server: string, showUrl: (url: string) => void, signal: AbortSignal): Promise<void>
  rootsChanged(): void
  close(): Promise<void>
}
