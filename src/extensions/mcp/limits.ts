import { NEVER_MS } from '../../base/async.ts'
import { duration, type Env, positiveInteger } from '../../base/env.ts'
import { charactersIn } from '../../base/text.ts'
import type { McpServer } from '../../setup/types.ts'

export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024
export const MESSAGE_TOO_LARGE = 'The server sent a message of more than 32 MB'
/** How long a server is given to shut down. */
export const FAREWELL_MS = 300

export function startupMs(env: Env): number {
  return duration(env, 'MCP_TIMEOUT', 30_000)
}

/** Whether the first request needs this server's present lists, however long they take. */
export function blocksStart({ alwaysLoad, origin, transport }: McpServer, env: Env): boolean {
  return alwaysLoad || origin.scope === 'flag' || transport.type === 'sdk' || env.MCP_CONNECTION_NONBLOCKING === '0'
}

export function firstRequestWaitMs(server: McpServer, env: Env): number {
  return blocksStart(server, env) ? NEVER_MS : (positiveInteger(env, 'MCP_CONNECT_TIMEOUT_MS') ?? 5000)
}

export function callMs({ timeoutMs }: McpServer, env: Env): number {
  return Math.min(timeoutMs ?? duration(env, 'MCP_TOOL_TIMEOUT', 100_000_000), NEVER_MS)
}

export function silenceMs({ timeoutMs = 0, transport }: McpServer, env: Env): number {
  const minutes = 'url' in transport ? 5 : 30
  return Math.min(Math.max(timeoutMs, duration(env, 'CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT', minutes * 60_000)), NEVER_MS)
}

/** By default a call moves to the background only while someone is watching it. */
export function backgroundAfterMs(env: Env, watched: boolean): number {
  return duration(env, 'CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS', watched ? 120_000 : NEVER_MS)
}

export function resultChars(env: Env): number {
  return charactersIn(positiveInteger(env, 'MAX_MCP_OUTPUT_TOKENS') ?? 25_000)
}
