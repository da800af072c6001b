// Gathers the MCP servers of every scope, and applies precedence, approval and policy.
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { ancestors, isInside } from '../../base/paths.ts'
import { remembered } from '../claude-state.ts'
import type { Loading } from '../loading.ts'
import { isPermitted } from '../policy.ts'
import { statOf } from '../reading/files.ts'
import { childPart, readJsonPart, valuePart } from '../reading/json-part.ts'
import type { Settings } from '../settings/schema.ts'
import type { JsonPart, McpServer, Places, Scope } from '../types.ts'
import { readMcpServers, serversPart } from './mcp.ts'

type ServerTest = NonNullable<Settings['deniedMcpServers']>[number]

export interface ServerPolicy {
  settings: Settings
  managed: Settings
}

export function gatherServers(loading: Loading, fromPlugins: McpServer[], policy: ServerPolicy, env: Env): McpServer[] {
  const { options, places, state, problems } = loading
  const read = (part: JsonPart, scope: Scope): McpServer[] => readMcpServers(part, { ...loading.reader(scope), env })
  const unwrap = (part: JsonPart | undefined, scope: Scope): McpServer[] =>
    part ? read(serversPart(part, loading.reader(scope)), scope) : []
  const fromFile = (file: string, scope: Scope): McpServer[] => {
    loading.stamp(file, 'definitions', scope)
    return unwrap(readJsonPart(file, problems, scope === 'managed' ? 'fatal' : 'error'), scope)
  }
  // Those in ~/.claude.json are the user's own, even when they are for one project.
  const own = (parts: JsonPart[], scope: Scope): McpServer[] =>
    parts.flatMap((part) => readMcpServers(childPart(part, 'mcpServers'), { ...loading.reader('user'), scope, env }))
  const discovers = (source: 'user' | 'project' | 'local'): boolean =>
    !options.bare && !options.strictMcpConfig && loading.includes(source)

  const flagValues = (options.mcpConfig ?? []).toReversed()
  const projectFiles = discovers('project') ? projectServerFiles(places) : []
  const configured = [
    ...fromFile(exclusiveFile(loading), 'managed'),
    ...read(valuePart(policy.managed.managedMcpServers, 'managedMcpServers'), 'managed'),
    ...flagValues.flatMap((value) => unwrap(loading.flagPart(value, '--mcp-config'), 'flag')),
    ...(discovers('local') ? own(state.projects, 'local') : []),
    ...projectFiles.flatMap((file) => fromFile(file, 'project')),
    ...(discovers('user') ? own([state.whole], 'user') : []),
    ...(options.strictMcpConfig ? [] : fromPlugins),
  ]
  const servers = configured
    // Dropped first, since a project's server that the user has refused must not hide their own of that name.
    .filter(
      (server) => server.origin.scope !== 'project' || !isChosen('disabled', server.name, policy.settings, loading),
    )
    .filter((server) => passesPolicy(server, policy, loading))
    .map((server) => ({ ...server, state: stateOf(server, policy.settings, loading) }))
  return withoutPluginTwins(loading.winners('MCP server', [...(options.hostServers ?? []), ...servers]), loading)
}

/** Nearest first. Above the repository only the user's own files count, as anyone can put one in `/tmp`. */
function projectServerFiles(places: Places): string[] {
  const files = ancestors(places.launchDir).map((folder) => join(folder, '.mcp.json'))
  return files.filter((file) => isInside(places.projectRoot, file) || statOf(file)?.uid === process.getuid?.())
}

export function passesPolicy(server: McpServer, { settings, managed }: ServerPolicy, loading: Loading): boolean {
  const allowed = (managed.allowManagedMcpServersOnly ? managed : settings).allowedMcpServers
  const isDenied = settings.deniedMcpServers?.some((test) => fits(server, test))
  const isShutOut = server.origin.scope !== 'managed' && statOf(exclusiveFile(loading)) !== undefined
  if (!isDenied && !isShutOut && isAllowed(server, allowed) && isPermitted('mcp', server.origin, settings)) return true
  const { file, line } = server.origin
  loading.problems.push({ severity: 'warning', file, line, message: `Policy forbids the MCP server "${server.name}".` })
  return false
}

/** Where this file exists, it is the only source of servers. */
function exclusiveFile({ places }: Loading): string {
  return join(places.managedDir, 'managed-mcp.json')
}

/** Once the list names any address, or any command, a name alone admits no server of that kind. */
function isAllowed(server: McpServer, allowed: readonly ServerTest[] | undefined): boolean {
  if (!allowed) return true
  const specific = allowed.filter((test) => (server.transport.type === 'stdio' ? test.serverCommand : test.serverUrl))
  return (specific.length > 0 ? specific : allowed).some((test) => fits(server, test))
}

function fits(server: McpServer, { serverName, serverUrl, serverCommand }: ServerTest): boolean {
  const { transport } = server
  if (serverCommand) return transport.type === 'stdio' && endpointOf(server) === JSON.stringify(serverCommand)
  if (serverUrl) return 'url' in transport && fitsAddress(transport.url, serverUrl)
  return serverName === server.name
}

/** Host and path are compared apart, so that a `*` in the host cannot reach into the path. */
function fitsAddress(address: string, pattern: string): boolean {
  if (!URL.canParse(address)) return false
  const { protocol, host, pathname, search } = new URL(address)
  const [, scheme = '*', hostPattern = '', path] = /^(?:([^/]*):\/\/)?([^/]*)(\/.*)?$/s.exec(pattern) ?? []
  const like = (text: string, wildcards: string): boolean =>
    new RegExp(`^${wildcards.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 'i').test(text)
  const hosts = [host, host.replace(/\.(?=:|$)/, ''), /:\d+$/.test(host) ? host : `${host}:`]
  return (
    like(protocol, `${scheme}:`) &&
    hosts.some((name) => like(name, hostPattern)) &&
    like(pathname + search, path ?? '*')
  )
}

function stateOf({ name, origin, state }: McpServer, settings: Settings, loading: Loading): McpServer['state'] {
  if (state === 'disabled' || remembered(loading.state, 'disabledMcpServers').includes(name)) return 'disabled'
  if (origin.scope !== 'project') return 'enabled'
  const isApproved = settings.enableAllProjectMcpServers || isChosen('enabled', name, settings, loading)
  return isApproved || !loading.options.interactive ? 'enabled' : 'unapproved'
}

function isChosen(choice: 'enabled' | 'disabled', name: string, settings: Settings, { state }: Loading): boolean {
  const key = `${choice}McpjsonServers` as const
  return [...(settings[key] ?? []), ...remembered(state, key)].includes(name)
}

/** A plugin's server is dropped in favour of one that the user has set up with the same command or address. */
function withoutPluginTwins(servers: McpServer[], { shadowed }: Loading): McpServer[] {
  const own = servers.filter(({ origin, state }) => !origin.plugin && state === 'enabled')
  return servers.filter((server) => {
    const twin = server.origin.plugin && own.find((other) => endpointOf(other) === endpointOf(server))
    if (twin) shadowed.push({ kind: 'MCP server', name: server.name, origin: server.origin, by: twin.origin })
    return !twin
  })
}

function endpointOf({ name, transport }: McpServer): string {
  if (transport.type === 'stdio') return JSON.stringify([transport.command, ...transport.args])
  return transport.type === 'sdk' ? name : transport.url
}
