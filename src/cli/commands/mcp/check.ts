// `reins mcp list` and `get`.

import { count } from '../../../base/text.ts'
import type { McpStatus } from '../../../extensions/mcp/types.ts'
import { locationOf } from '../../../setup/problems.ts'
import type { McpServer } from '../../../setup/types.ts'
import { say } from '../../console.ts'
import { readSetup, serverNamed, untrustedServers, withServers } from './servers.ts'

export async function listServers(): Promise<void> {
  const setup = await readSetup(true)
  await withServers(setup, setup.mcpServers, (hub) => {
    const lines = [
      ...hub.statuses().map((status) => `${status.name}: ${status.display} - ${verdict(status)}`),
      ...untrustedServers(setup).map((summary) => `${summary} - Pending approval: review it with \`reins trust\``),
    ]
    say(lines.join('\n') || 'No MCP servers are set up. Add one with `reins mcp add`.')
  })
}

export async function showServer(name: string): Promise<void> {
  const setup = await readSetup(true)
  const server = serverNamed(name, setup)
  await withServers(setup, [server], (hub) => {
    for (const status of hub.statuses()) {
      const facts = Object.entries(factsOf(server, status)).filter(([, value]) => value)
      say([name, ...facts.map(([label, value]) => `  ${label}: ${value}`)].join('\n'))
    }
  })
}

/** Variables and headers are named, but their values are never shown. */
function factsOf({ transport, origin, display }: McpServer, status: McpStatus): Record<string, string | undefined> {
  const { serverInfo, tools, tokens } = status
  return {
    Scope: `${origin.scope} (${locationOf(origin)})`,
    Status: verdict(status),
    Type: transport.type,
    ...(transport.type === 'stdio' && { Command: display, Environment: Object.keys(transport.env).join(', ') }),
    ...('url' in transport && { URL: display, Headers: Object.keys(transport.headers).join(', ') }),
    Server: serverInfo && `${serverInfo.name} ${serverInfo.version}`,
    [`Tools (about ${count(tokens, 'token')})`]: tools.map(({ name }) => `\n    ${name}`).join(''),
  }
}

function verdict({ name, status, error, tools }: McpStatus): string {
  switch (status) {
    case 'connected':
      return `Connected, ${count(tools.length, 'tool')}`
    case 'needs-auth':
      return `Needs authentication: run \`reins mcp login ${name}\``
    case 'failed':
      return `Failed to connect: ${error}`
    case 'pending':
      return 'Pending approval: start `reins` here to decide'
    case 'disabled':
      return 'Disabled'
  }
}
