// What a model is told about servers in words, since its tool list cannot change.
import { isDeepStrictEqual } from 'node:util'
import { clip } from '../../base/text.ts'
import type { Connection } from './connection.ts'
import { definitionText, SEARCH_TOOL } from './search.ts'
import type { ServerTool } from './tools.ts'

/** The servers, and the tools of theirs that the model may know of, at one moment. */
export interface View {
  facts: string[]
  tools: ServerTool[]
}

export interface Wording {
  canSearch: boolean
  /** Characters for a list of tools. */
  room: number
}

const MIN_ROOM = 80

export function viewOf(connections: readonly Connection[], tools: ServerTool[]): View {
  return { facts: [...instructions(connections, tools), ...troubles(connections)], tools }
}

/** A server that has lists is left out unless it needs the user: a call to one of its tools starts it. */
export function troubles(connections: readonly Connection[]): string[] {
  return connections
    .filter(({ server, catalog, status }) => server.state === 'enabled' && (!catalog || status === 'needs-auth'))
    .map((connection) => connection.trouble())
}

/** What a model that knows `before` has yet to hear. */
export function difference(before: View, now: View, { canSearch, room }: Wording): string | undefined {
  const known = new Map(before.tools.map(({ name, inputSchema }) => [name, inputSchema]))
  const present = new Set(now.tools.map(({ name }) => name))
  const unknown = now.tools.filter(({ name, inputSchema }) => !isDeepStrictEqual(inputSchema, known.get(name)))
  const gone = before.tools.filter(({ name }) => !present.has(name))
  const paragraphs = now.facts.filter((fact) => !before.facts.includes(fact))
  if (unknown.length > 0) {
    paragraphs.push(
      canSearch
        ? `Fetch the definitions of these MCP tools with ${SEARCH_TOOL} before you use them:\n${nameList(unknown, room)}`
        : `These MCP tools are new or changed:\n${clip(unknown.map(definitionText).join('\n\n'), room)}`,
    )
  }
  if (gone.length > 0) paragraphs.push(`These MCP tools are gone:\n${nameList(gone, room)}`)
  return paragraphs.join('\n\n') || undefined
}

/** A server whose tools are all hidden has nothing to tell the model. */
function instructions(connections: readonly Connection[], tools: readonly ServerTool[]): string[] {
  const shown = new Set(tools.map(({ connection }) => connection))
  return connections.flatMap((connection) => {
    const { server, catalog } = connection
    const speaks = catalog?.instructions && (shown.has(connection) || catalog.tools.length === 0)
    return speaks ? [`Instructions from MCP server "${server.name}":\n${catalog.instructions}`] : []
  })
}

/** Each server gets an equal share of the room, so that a large one cannot crowd out the others. */
function nameList(tools: readonly ServerTool[], room: number): string {
  const servers = [...new Set(tools.map(({ connection }) => connection))]
  const namesOf = (server: Connection): string[] =>
    tools.flatMap((tool) => (tool.connection === server ? [tool.name] : []))
  return servers.map((server) => clip(namesOf(server).join(', '), Math.max(MIN_ROOM, room / servers.length))).join('\n')
}
