// All the MCP servers of a session, behind one object: their connections, tools, prompts and resources.
import { isDeepStrictEqual } from 'node:util'
import { within } from '../../base/async.ts'
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { textOf } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import type { McpServer } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'
import { Connection } from './connection.ts'
import { namePrefix } from './names.ts'
import { makeOffer, type ToolSource } from './offer.ts'
import { serverPrompt } from './prompts.ts'
import { listResources } from './resources.ts'
import { type ServerTool, serverTool, unreachableTool } from './tools.ts'
import type { Audience, McpHub, McpOffer, McpPrompt, McpServices, McpStatus } from './types.ts'

const SETTLE_MS = 2000

export function createMcpHub(services: McpServices): McpHub {
  return new Hub(services)
}

class Hub implements McpHub, ToolSource {
  connections: Connection[] = []
  revision = 0
  private toolsByName: Map<string, ServerTool> | undefined
  private readonly closing: Promise<void>[] = []
  private readonly warned = new Set<string>()
  readonly services: McpServices

  constructor(host: McpServices) {
    this.services = {
      places: host.places,
      env: host.env,
      roots: () => host.roots(),
      elicit: (question, signal) => host.elicit(question, signal),
      onChange: () => {
        this.invalidate()
        host.onChange()
      },
      warn: (text) => {
        if (!this.warned.has(text)) host.warn(text)
        this.warned.add(text)
      },
    }
  }

  configure(servers: readonly McpServer[]): void {
    const before = this.connections
    this.connections = servers.map(
      (server) => before.find((old) => isSameServer(old.server, server)) ?? new Connection(server, this.services),
    )
    for (const old of before) if (!this.connections.includes(old)) this.closing.push(old.close())
    this.invalidate()
  }

  async ready(signal?: AbortSignal): Promise<void> {
    await Promise.all(this.connections.map((connection) => connection.ready(signal)))
  }

  async settled(): Promise<void> {
    const remembered = this.connections.filter(({ catalog, isStarting }) => catalog && isStarting)
    await within(Promise.all(remembered.map((connection) => connection.connect())), SETTLE_MS)
  }

  tools(): ServerTool[] {
    return [...this.index().values()]
  }

  async find(name: string, signal: AbortSignal): Promise<Tool | undefined> {
    const owners = this.connections.filter(({ server }) => name.startsWith(namePrefix(server.name)))
    await Promise.all(owners.map((owner) => owner.connect(signal)))
    const tool = this.index().get(name)
    const owner = tool?.connection ?? owners[0]
    return owner && owner.status !== 'connected' ? unreachableTool(name, owner) : tool
  }

  offer(audience: Audience): McpOffer {
    return makeOffer(this, audience)
  }

  statuses(): McpStatus[] {
    const tools = this.tools()
    return this.connections.map((connection) => {
      const { server, status, error, catalog } = connection
      const own = tools.filter((tool) => tool.connection === connection)
      return {
        name: server.name,
        status,
        display: server.display,
        origin: server.origin,
        error,
        serverInfo: catalog?.serverInfo,
        tools: own.map(({ name, description }) => ({ name, description })),
        tokens: own.reduce((sum, { definition }) => sum + definition.tokens, 0),
      }
    })
  }

  prompts(): McpPrompt[] {
    return this.connections.flatMap((each) => each.catalog?.prompts.map((prompt) => serverPrompt(each, prompt)) ?? [])
  }

  resources(): { server: string; uri: string; name: string }[] {
    return listResources(this.connections)
  }

  async readResource(server: string, uri: string, signal: AbortSignal): Promise<InputBlock[]> {
    return (await this.named(server).use(signal, (session) => session.readResource(uri, { signal }))).blocks
  }

  async callTool(server: string, tool: string, input: JsonObject, signal: AbortSignal): Promise<string> {
    const connection = this.named(server)
    const { blocks, result } = await connection.use(signal, (session) => {
      const definition = connection.catalog?.tools.find(({ name, safeName }) => name === tool || safeName === tool)
      if (!definition) throw new UserError(`MCP server "${server}" has no tool named "${tool}".`)
      return session.callTool(definition, input, { signal })
    })
    const texts = result.content.flatMap((block) => (block.type === 'text' ? [block.text] : []))
    const text = texts.length > 0 ? texts.join('\n') : textOf(blocks)
    if (result.isError) throw new UserError(text)
    return text
  }

  async reconnect(server: string): Promise<void> {
    await this.named(server).reconnect()
  }

  async login(server: string, showUrl: (url: string) => void, signal: AbortSignal): Promise<void> {
    const { login } = await import('./oauth/login.ts')
    await login(this.named(server), showUrl, signal)
  }

  rootsChanged(): void {
    for (const connection of this.connections) void connection.rootsChanged()
  }

  async close(): Promise<void> {
    await Promise.all([...this.closing, ...this.connections.map((connection) => connection.close())])
  }

  named(name: string): Connection {
    const { connections } = this
    const found = connections.find(({ server }) => server.name === name)
    if (found) return found
    const known = connections.map(({ server }) => server.name).join(', ') || 'none'
    throw new UserError(`No MCP server is named "${name}". Servers: ${known}.`)
  }

  private invalidate(): void {
    this.toolsByName = undefined
    this.revision++
  }

  private index(): Map<string, ServerTool> {
    if (this.toolsByName) return this.toolsByName
    const index = new Map<string, ServerTool>()
    this.toolsByName = index
    for (const connection of this.connections) {
      for (const tool of connection.catalog?.tools.map((definition) => serverTool(connection, definition)) ?? []) {
        const holder = index.get(tool.name)?.connection.server.name
        if (holder === undefined) index.set(tool.name, tool)
        else
          this.services.warn(
            `MCP server "${connection.server.name}": ${tool.name} is set aside, since "${holder}" has a tool of that name.`,
          )
      }
    }
    return index
  }
}

/** An entry that has only moved within its file is the same entry. */
function isSameServer(a: McpServer, b: McpServer): boolean {
  return isDeepStrictEqual({ ...a, origin: a.origin.scope }, { ...b, origin: b.origin.scope })
}
