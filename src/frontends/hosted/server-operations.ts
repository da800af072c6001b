import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { reloadSetup } from '../../engine/session/reload.ts'
import type { Runtime } from '../../engine/session/runtime.ts'
import { syncServers } from '../../engine/session/servers.ts'
import type { McpServerStatus, McpSetServersResult } from '../sdk/types/query.ts'
import type { HostServers } from './host-servers.ts'

export function serverStatuses({ servers }: Runtime): McpServerStatus[] {
  return (servers?.statuses() ?? []).map(({ name, status, origin, serverInfo, error, tools }) => {
    const scope = origin.scope === 'flag' ? 'dynamic' : origin.scope
    const bare = tools.map((tool) => ({ ...tool, name: tool.name.replace(/^mcp__.+?__/, '') }))
    return { name, status, scope, serverInfo, error, tools: bare }
  })
}

export async function reconnectServer(runtime: Runtime, name: string): Promise<void> {
  statusOf(runtime, name)
  await runtime.servers?.reconnect(name)
  const { status, error } = statusOf(runtime, name)
  if (status !== 'connected') throw new UserError(`MCP server "${name}" is not connected: ${error ?? status}`)
}

export async function toggleServer(runtime: Runtime, name: string, isEnabled: boolean): Promise<void> {
  statusOf(runtime, name)
  runtime.serverStates.set(name, isEnabled ? 'enabled' : 'disabled')
  await syncServers(runtime, runtime.setup)
  await runtime.servers?.ready()
}

export async function setServers(
  runtime: Runtime,
  own: HostServers,
  entries: JsonObject,
): Promise<McpSetServersResult> {
  const [before, after] = [Object.keys(own.entries), Object.keys(entries)]
  await reloadSetup(runtime, own.optionsFor(entries))
  own.entries = entries
  await runtime.servers?.ready()
  const statuses = serverStatuses(runtime)
  const errors = after.flatMap((name) => {
    const status = statuses.find((each) => each.name === name)
    const error = status ? status.error : 'Its entry is not valid, or policy forbids it.'
    return error ? [[name, error]] : []
  })
  return {
    added: after.filter((name) => !before.includes(name)),
    removed: before.filter((name) => !after.includes(name)),
    errors: Object.fromEntries(errors),
  }
}

function statusOf(runtime: Runtime, name: string): McpServerStatus {
  const status = serverStatuses(runtime).find((each) => each.name === name)
  if (status) return status
  throw new UserError(`There is no MCP server "${name}".`)
}
