// The MCP servers that a host may replace while the session runs: those in its own process, and any it added later.
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { McpServer, SetupOptions } from '../../setup/types.ts'
import { objectOf } from '../shared/overlay.ts'
import type { Ask } from './questions.ts'

export class HostServers {
  /** Entries by name, as in `.mcp.json`. */
  entries: JsonObject
  /** Kept by name, because the hub reconnects a server whose object has changed. */
  private readonly inProcess = new Map<string, McpServer>()

  constructor(
    private readonly base: SetupOptions,
    declaredNames: readonly string[],
    private readonly ask: Ask,
  ) {
    // The Python SDK names its servers in --mcp-config.
    const inline = (base.mcpConfig ?? []).filter((config) => typeof config !== 'string' || /^\s*\{/.test(config))
    const named = inline.flatMap((config) => inProcessNames(objectOf(config, base.cwd).mcpServers))
    this.entries = Object.fromEntries([...declaredNames, ...named].map((name) => [name, { type: 'sdk' }]))
  }

  optionsFor(entries: JsonObject): Pick<SetupOptions, 'mcpConfig' | 'hostServers'> {
    const names = inProcessNames(entries)
    const { mcpConfig = [] } = this.base
    return {
      hostServers: names.map((name) => this.serverNamed(name)),
      mcpConfig: names.length === Object.keys(entries).length ? mcpConfig : [...mcpConfig, { mcpServers: entries }],
    }
  }

  private serverNamed(name: string): McpServer {
    const exchange = async (message: JsonObject): Promise<JsonObject | undefined> => {
      const reply = await this.ask({ subtype: 'mcp_message', server_name: name, message })
      return isObject(reply) && isObject(reply.mcp_response) ? reply.mcp_response : undefined
    }
    const server = this.inProcess.get(name) ?? {
      name,
      transport: { type: 'sdk', exchange },
      display: 'in the host program',
      state: 'enabled',
      origin: { scope: 'flag', file: 'the host program' },
    }
    this.inProcess.set(name, server)
    return server
  }
}

function inProcessNames(entries: unknown): string[] {
  const all = Object.entries(isObject(entries) ? entries : {})
  return all.filter(([, entry]) => isObject(entry) && entry.type === 'sdk').map(([name]) => name)
}
