// Servers outside a conversation, started as a conversation would start them.
import { UserError } from '../../../base/errors.ts'
import { childEnvOf } from '../../../engine/session/child-env.ts'
import { createMcpHub } from '../../../extensions/mcp/hub.ts'
import type { McpHub } from '../../../extensions/mcp/types.ts'
import { complain } from '../../../frontends/shared/diagnostics.ts'
import { closeOnSignals } from '../../../frontends/shared/signals.ts'
import { createModels } from '../../../models/models.ts'
import { loadSetup } from '../../../setup/load.ts'
import { formatProblem, throwIfFatal } from '../../../setup/problems.ts'
import { isWithheld } from '../../../setup/trust/trust.ts'
import type { McpServer, Setup } from '../../../setup/types.ts'

/** With `needsApproval`, a project's servers stay off until the user has approved them. */
export async function readSetup(needsApproval: boolean): Promise<Setup> {
  const setup = await loadSetup({ cwd: process.cwd(), env: { ...process.env }, interactive: needsApproval })
  throwIfFatal(setup.problems)
  for (const problem of setup.problems) if (problem.severity !== 'note') complain(formatProblem(problem))
  return setup
}

export function untrustedServers({ trust }: Setup): string[] {
  return isWithheld(trust) ? trust.items.flatMap(({ summary }) => /^MCP server (.*)/s.exec(summary)?.[1] ?? []) : []
}

export function serverNamed(name: string, setup: Setup): McpServer {
  const server = setup.mcpServers.find((each) => each.name === name)
  if (server) return server
  if (untrustedServers(setup).some((summary) => summary.startsWith(`${name}: `))) {
    throw new UserError(`"${name}" belongs to a project that is not trusted. Review it with \`reins trust\`.`)
  }
  throw new UserError(`No MCP server is named "${name}". \`reins mcp list\` shows them all.`)
}

/** Each server is really started, whatever is remembered of it. */
export async function withServers(setup: Setup, servers: McpServer[], work: (hub: McpHub) => unknown): Promise<void> {
  const { env, places, extraDirs } = setup
  const models = createModels({ env, cwd: places.launchDir, reinsDir: places.reinsDir, onReply: () => {} })
  const hub = createMcpHub({
    places,
    env: { ...childEnvOf(setup, models), MCP_CONNECTION_NONBLOCKING: '0' },
    roots: () => [places.launchDir, ...extraDirs],
    elicit: async () => ({ action: 'decline' }),
    onChange: () => {},
    warn: () => {},
  })
  closeOnSignals(() => hub)
  try {
    hub.configure(servers)
    await hub.ready()
    await work(hub)
  } finally {
    await hub.close()
  }
}
