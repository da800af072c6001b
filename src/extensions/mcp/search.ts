// Tool search for any model: definitions come back as text, so the conversation's tool list never changes.
import { defineTool, type Tool } from '../../tools/types.ts'

/** The tools that may be found, and what to say of the servers that have none to show. */
type Source = (signal: AbortSignal) => Promise<{ tools: Tool[]; troubles: string[] }>

export const SEARCH_TOOL = 'ToolSearch'
const FORWARDING_TOOL = 'UseTool'
const DEFAULT_RESULTS = 5

export function searchTool(source: Source): Tool {
  return defineTool({
    name: SEARCH_TOOL,
    description:
      'Fetches the definitions of MCP tools that are not in your tool list. Query with keywords ("+word" must be in ' +
      'the name), or with "select:name1,name2" for exact names.',
    inputSchema: {
      type: 'object',
      properties: { query: { type: 'string' }, max_results: { type: 'integer', minimum: 1 } },
      required: ['query'],
    },
    describe: ({ query }) => ({ title: query, access: { kind: 'internal' } }),
    async run({ query, max_results = DEFAULT_RESULTS }, { signal }) {
      const { tools, troubles } = await source(signal)
      const selection = /^\s*select:(.*)/is.exec(query)?.[1]
      const found = selection === undefined ? rank(tools, query).slice(0, max_results) : select(tools, selection)
      const heading = found.length
        ? `Call these by name, or through ${FORWARDING_TOOL} if you can only call listed tools.`
        : `No tool matches, among ${tools.length}.`
      return {
        content: [heading, ...found.map(definitionText), ...troubles].join('\n\n'),
        details: { matches: found.map(({ name }) => name), query, total_deferred_tools: tools.length },
      }
    },
  })
}

/** For providers that let a model call only the tools in its list. */
export const forwardingTool = defineTool({
  name: FORWARDING_TOOL,
  description: `Calls a tool whose definition you got from ${SEARCH_TOOL}.`,
  inputSchema: {
    type: 'object',
    properties: { name: { type: 'string' }, input: { type: 'object', additionalProperties: true } },
    required: ['name'],
  },
  forward: ({ name, input = {} }) => ({ name, input }),
  describe: ({ name }) => ({ title: name, access: { kind: 'internal' } }),
  run: ({ name }) => Promise.reject(new Error(`Call ${name} by its own name.`)),
})

export function definitionText({ name, description, inputSchema }: Tool): string {
  return `## ${name}\n${description}\nInput schema: ${JSON.stringify(inputSchema)}`
}

/** Models often leave out the server's prefix. */
function select(tools: readonly Tool[], selection: string): Tool[] {
  const wanted = selection.split(/[\s,]+/).filter(Boolean)
  const matches = wanted.flatMap((name) => {
    const exact = tools.filter((tool) => tool.name === name)
    return exact.length > 0 ? exact : tools.filter((tool) => tool.name.endsWith(`__${name}`))
  })
  return [...new Set(matches)]
}

/** A word counts for more in a name than in a description, and for more the fewer tools have it. */
function rank(tools: readonly Tool[], query: string): Tool[] {
  const demanded = query.toLowerCase().match(/(?<=(^|\s)\+)\S+/g) ?? []
  const candidates = tools
    .filter(({ name }) => demanded.every((word) => name.toLowerCase().includes(word)))
    .map((tool) => ({ tool, name: wordsOf(tool.name), description: wordsOf(tool.description), score: 0 }))
  for (const word of wordsOf(query)) {
    const weights = candidates.map(({ name, description }) => 3 * presence(word, name) + presence(word, description))
    const rarity = Math.log(1 + candidates.length / (weights.filter(Boolean).length || 1))
    for (const [index, candidate] of candidates.entries()) candidate.score += (weights[index] ?? 0) * rarity
  }
  return candidates
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || a.name.size - b.name.size)
    .map(({ tool }) => tool)
}

function presence(word: string, words: ReadonlySet<string>): number {
  if (words.has(word)) return 1
  return word.length > 2 && [...words].some((other) => other.includes(word)) ? 0.5 : 0
}

function wordsOf(text: string): Set<string> {
  const words =
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  return new Set(words.map((word) => word.replace(/(?<=...)s$/, '')))
}
