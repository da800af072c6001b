// Decides which tools are sent with each request and which wait behind the search, and tells the model of the rest.
import { type Env, isOn } from '../../base/env.ts'
import { charactersIn } from '../../base/text.ts'
import type { Connection } from './connection.ts'
import { difference, troubles, viewOf } from './notices.ts'
import { type Directory, resourceTools } from './resources.ts'
import { forwardingTool, SEARCH_TOOL, searchTool } from './search.ts'
import type { ServerTool } from './tools.ts'
import type { Audience, McpOffer } from './types.ts'

/** What an offer needs of the hub. */
export interface ToolSource extends Directory {
  tools(): ServerTool[]
  /** Grows with each change. */
  readonly revision: number
}

const INLINE_TOKENS = 5000
const INLINE_PERCENT = 10
/** OpenAI refuses more than 128 tools, and the built-in ones need their share. */
const MAX_INLINE_TOOLS = 100
const NAMES_PERCENT = 2

export function makeOffer(source: ToolSource, { contextWindow, isVisible, isDenied }: Audience): McpOffer {
  const visible = (): ServerTool[] => source.tools().filter(({ name }) => isVisible(name))
  let told = viewOf(source.connections, visible())
  let toldAt = source.revision
  const budget = isVisible(SEARCH_TOOL) ? inlineBudget(source.services.env, contextWindow) : undefined
  const defers = budget !== undefined && !fits(told.tools.filter(isDeferrable), budget)
  const inline = told.tools.filter((tool) => !(defers && isDeferrable(tool)))
  const canSearch = defers || (budget !== undefined && source.connections.some(mayGainTools))
  const wording = { canSearch, room: charactersIn((contextWindow * NAMES_PERCENT) / 100) }
  const search = searchTool(async (signal) => {
    const unknown = source.connections.filter((connection) => connection.isStarting && !connection.catalog)
    await Promise.all(unknown.map((connection) => connection.connect(signal)))
    return { tools: visible(), troubles: troubles(source.connections) }
  })
  return {
    listed: [
      ...inline,
      ...resourceTools(source, isDenied).filter(({ name }) => isVisible(name)),
      ...(canSearch ? [search, forwardingTool] : []),
    ],
    notice: difference({ facts: [], tools: inline }, told, wording),
    news() {
      if (toldAt === source.revision) return undefined
      const before = told
      told = viewOf(source.connections, visible())
      toldAt = source.revision
      return difference(before, told, wording)
    },
  }
}

function isDeferrable({ definition, connection }: ServerTool): boolean {
  return !definition.alwaysLoad && !connection.server.alwaysLoad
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
