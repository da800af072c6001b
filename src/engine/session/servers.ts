// Connects the set-up's MCP and language servers to a session. Without any, none of their code loads.
import type { JsonObject } from '../../base/schema.ts'
import type { Elicitation, ElicitationAnswer, McpHub } from '../../extensions/mcp/types.ts'
import type { McpServer, Setup } from '../../setup/types.ts'
import { fire } from '../hooks/fire.ts'
import { commandEnvOf } from './child-env.ts'
import { type Runtime, warn } from './runtime.ts'

/** Brings the running servers into line with the set-up, and with the main agent's definition if it has one. */
export async function syncServers(runtime: Runtime, before?: Setup): Promise<void> {
  const { mcpServers, lspServers, places } = runtime.setup
  const agentServers = runtime.main.definition?.mcpServers ?? []
  const others = mcpServers.filter(({ name }) => !agentServers.some((own) => own.name === name))
  const wanted = [...others, ...agentServers].map((server) => ({
    ...server,
    state: runtime.serverStates.get(server.name) ?? server.state,
  }))
  if (runtime.servers) runtime.servers.configure(wanted)
  else if (wanted.length > 0) runtime.servers = await openHub(runtime, wanted)

  if (JSON.stringify(before?.lspServers) === JSON.stringify(lspServers)) return
  await runtime.languageServers?.close()
  runtime.languageServers = undefined
  if (lspServers.length === 0) return
  const { createLanguageServers } = await import('../../extensions/lsp/language-servers.ts')
  const services = { root: places.launchDir, env: runtime.childEnv, warn: (text: string) => warn(runtime, text) }
  runtime.languageServers = createLanguageServers(lspServers, services)
}

export async function openHub(runtime: Runtime, servers: readonly McpServer[]): Promise<McpHub> {
  const { createMcpHub } = await import('../../extensions/mcp/hub.ts')
  const hub = createMcpHub({
    places: runtime.setup.places,
    env: commandEnvOf(runtime.main),
    roots: () => [runtime.setup.places.launchDir, ...runtime.setup.extraDirs, ...runtime.grants.directories],
    elicit: (request, signal) => elicit(runtime, request, signal),
    onChange: () => runtime.host.emit({ type: 'status' }),
    warn: (text) => warn(runtime, text),
  })
  hub.configure(servers)
  return hub
}

async function elicit(runtime: Runtime, request: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer> {
  const { server, message, mode, url, elicitationId, requestedSchema } = request
  const common = { mcp_server_name: server, mode, elicitation_id: elicitationId }
  const byHook = async (
    event: 'Elicitation' | 'ElicitationResult',
    fields: JsonObject,
  ): Promise<ElicitationAnswer | undefined> => {
    const { block, output } = await fire(runtime.main, event, { ...common, ...fields }, signal)
    if (block !== undefined) return { action: 'decline' }
    return output.action ? ({ action: output.action, content: output.content } as ElicitationAnswer) : undefined
  }
  const answer = (await byHook('Elicitation', { message, url, requested_schema: requestedSchema })) ??
    (await runtime.host.elicit?.(request, signal)) ?? { action: 'cancel' }
  return (await byHook('ElicitationResult', { ...answer })) ?? answer
}
