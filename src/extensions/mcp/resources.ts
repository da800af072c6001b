import { fileURLToPath } from 'node:url'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { defineTool, type Tool } from '../../tools/types.ts'
import type { ResourceDefinition } from './catalog.ts'
import type { Connection } from './connection.ts'
import { resultChars } from './limits.ts'

export interface Directory {
  readonly services: { env: Env }
  readonly connections: readonly Connection[]
  /** Throws for a name that no server has. */
  named(server: string): Connection
}

export function listResources(connections: readonly Connection[]): (ResourceDefinition & { server: string })[] {
  return connections.flatMap(({ catalog, server }) =>
    (catalog?.resources ?? []).map((resource) => ({ ...resource, server: server.name })),
  )
}

/** None if no server has resources. */
export function resourceTools(servers: Directory, isDenied: (server: string) => boolean): Tool[] {
  const offering = (): Connection[] =>
    servers.connections.filter(({ catalog, server }) => catalog?.resources && !isDenied(server.name))
  if (offering().length === 0) return []
  const permitted = (server: string): Connection => {
    if (isDenied(server)) throw new UserError(`A permission rule denies the MCP server "${server}".`)
    return servers.named(server)
  }
  const maxResultChars = resultChars(servers.services.env)
  const list = defineTool({
    name: 'ListMcpResourcesTool',
    description: 'Lists the resources (documents and data) that MCP servers offer.',
    inputSchema: { type: 'object', properties: { server: { type: 'string', description: 'Only this server' } } },
    maxResultChars,
    describe: ({ server }) => ({ title: server ?? '', access: { kind: 'internal', subject: server } }),
    async run({ server }, { signal }) {
      const asked = server ? [permitted(server)] : offering()
      await Promise.all(asked.map((connection) => connection.connect(signal)))
      const resources = listResources(asked)
      const troubles = asked.filter(({ status }) => status !== 'connected').map((connection) => connection.trouble())
      return { content: [JSON.stringify(resources), ...troubles].join('\n'), details: resources }
    },
  })
  const read = defineTool({
    name: 'ReadMcpResourceTool',
    description: 'Reads one resource from an MCP server.',
    inputSchema: {
      type: 'object',
      properties: { server: { type: 'string' }, uri: { type: 'string' } },
      required: ['server', 'uri'],
    },
    maxResultChars,
    describe: ({ server, uri }) => ({ title: `${server}:${uri}`, access: { kind: 'internal', subject: server } }),
    async run({ server, uri }, context) {
      const path = localPath(uri)
      if (path && !context.mayRead(path)) throw new UserError(`A permission rule keeps ${path} from being read.`)
      const options = { signal: context.signal, outputDir: () => context.outputDir() }
      const connection = permitted(server)
      const { blocks, result } = await connection.use(context.signal, (session) => session.readResource(uri, options))
      return { content: blocks, details: { contents: result.contents } }
    },
  })
  return [list, read]
}

function localPath(uri: string): string | undefined {
  const url = URL.canParse(uri) ? new URL(uri) : undefined
  return url?.protocol === 'file:' && !url.host ? fileURLToPath(url) : undefined
}
