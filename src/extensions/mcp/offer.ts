// Decides which tools are sent with each request and which wait behind the search, and tells the model of the rest.
import { type Env, isOn } from '../../base/env.ts'
import { charactersIn, clip } from '../../base/text.ts'
import type { Tool } from '../../tools/types.ts'
import type { Connection } from './connection.ts'
import { forwardingTool, SEARCH_TOOL, searchTool } from './search.ts'
import type { ServerTool } from './tools.ts'
import type { McpOffer } from './types.ts'

/** The hub, as an offer sees it. */
export interface Stock {
  readonly services: { env: Env }
  readonly connections: readonly Connection[]
  serverTools(): ServerTool[]
  resourceTools(): Tool[]
  /** Grows with each change. */
  readonly revision: number
}

const INLINE_TOKENS = 5000
const INLINE_PERCENT = 10
/** OpenAI refuses more than 128 tools, and the built-in ones need their share. */
const MAX_INLINE_TOOLS = 100
const NAMES_PERCENT = 2

export function makeOffer(stock: Stock, contextWindow: number, isVisible: (name: string) => boolean): McpOffer {
  const visible = (): ServerTool[] => stock.serverTools().filter(({ name }) => isVisible(name))
  const tools = visible()
  const budget = isVisible(SEARCH_TOOL) ? inlineBudget(stock.services.env, contextWindow) : undefined
  const optional = tools.filter(({ definition, connection }) => !definition.alwaysLoad && !connection.server.alwaysLoad)
  const deferred = new Set(budget === undefined || fits(optional, budget) ? [] : optional)
  const searches = budget !== undefined && (deferred.size > 0 || stock.connections.some(mayGainTools))
  const namesRoom = charactersIn((contextWindow * NAMES_PERCENT) / 100)
  const search = searchTool({
    async current(signal) {
      const unknown = stock.connections.filter((connection) => connection.isStarting && !connection.catalog)
      await Promise.all(unknown.map((connection) => connection.connect(signal)))
      return { tools: visible(), troubles: troubles(stock) }
    },
  })
  const facts = (): string[] => [...instructions(stock, isVisible), ...troubles(stock)]
  const deferral =
    deferred.size > 0
      ? [
          `These MCP tools are not in your tool list. Fetch their definitions with ${SEARCH_TOOL} before use:\n${nameList([...deferred], namesRoom)}`,
        ]
      : []
  return {
    listed: [
      ...tools.filter((tool) => !deferred.has(tool)),
      ...stock.resourceTools().filter(({ name }) => isVisible(name)),
      ...(searches ? [search, forwardingTool] : []),
    ],
    notice: [...facts(), ...deferral].join('\n\n') || undefined,
    news: newsTeller(stock, { facts, tools: searches ? visible : () => tools, namesRoom }),
  }
}

/** `undefined` when tools are never deferred. */
function inlineBudget(env: Env, contextWindow: number): number | undefined {
  const setting = env.ENABLE_TOOL_SEARCH?.trim().toLowerCase() ?? ''
  if (isOn(env, 'ENABLE_TOOL_SEARCH')) return 0
  if (/^(0|false|no|off)$/.test(setting)) return undefined
  const share = (contextWindow * Number(/^auto:(\d+)$/.exec(setting)?.[1] ?? INLINE_PERCENT)) / 100
  return setting.startsWith('auto') ? share : Math.min(share, INLINE_TOKENS)
}

function fits(tools: readonly ServerTool[], budget: number): boolean {
  return tools.length <= MAX_INLINE_TOOLS && tools.reduce((sum, tool) => sum + tool.definition.tokens, 0) <= budget
}

function mayGainTools({ server, catalog }: Connection): boolean {
  return server.state === 'enabled' && (catalog?.changeable ?? true)
}

/** A server whose tools are all hidden has nothing to tell the model. */
function instructions(stock: Stock, isVisible: (name: string) => boolean): string[] {
  const shown = new Set(stock.serverTools().flatMap(({ name, connection }) => (isVisible(name) ? [connection] : [])))
  return stock.connections.flatMap((connection) => {
    const { server, catalog } = connection
    const speaks = catalog?.instructions && (shown.has(connection) || catalog.tools.length === 0)
    return speaks ? [`Instructions from MCP server "${server.name}":\n${catalog.instructions}`] : []
  })
}

/** A server that has lists is left out unless it needs the user: a call to one of its tools starts it. */
function troubles(stock: Stock): string[] {
  return stock.connections
    .filter(({ server, catalog, status }) => server.state === 'enabled' && (!catalog || status === 'needs-auth'))
    .map((connection) => connection.trouble())
}

/** Each server gets an equal share of the room, so that a large one cannot crowd out the others. */
function nameList(tools: readonly ServerTool[], room: number): string {
  const servers = [...new Set(tools.map(({ connection }) => connection))]
  const namesOf = (server: Connection): string[] =>
    tools.flatMap((tool) => (tool.connection === server ? [tool.name] : []))
  return servers.map((server) => clip(namesOf(server).join(', '), Math.max(80, room / servers.length))).join('\n')
}

function newsTeller(
  stock: Stock,
  view: { facts(): string[]; tools(): ServerTool[]; namesRoom: number },
): McpOffer['news'] {
  const look = (): { revision: number; facts: string[]; tools: Map<string, ServerTool> } => ({
    revision: stock.revision,
    facts: view.facts(),
    tools: new Map(view.tools().map((tool) => [tool.name, tool])),
  })
  let told = look()
  return () => {
    if (told.revision === stock.revision) return undefined
    const before = told
    told = look()
    const fresh = [...told.tools.values()].filter((tool) => !isUnchanged(tool, before.tools.get(tool.name)))
    const gone = [...before.tools.values()].filter(({ name }) => !told.tools.has(name))
    const lines = [
      ...told.facts.filter((fact) => !before.facts.includes(fact)),
      fresh.length > 0 &&
        `These MCP tools are new or changed. Fetch their definitions with ${SEARCH_TOOL}:\n${nameList(fresh, view.namesRoom)}`,
      gone.length > 0 && `These MCP tools are gone:\n${nameList(gone, view.namesRoom)}`,
    ]
    return lines.filter(Boolean).join('\n\n') || undefined
  }
}

function isUnchanged(tool: Tool, earlier: Tool | undefined): boolean {
  return (
    tool.inputSchema === earlier?.inputSchema ||
    JSON.stringify(tool.inputSchema) === JSON.stringify(earlier?.inputSchema)
  )
}
