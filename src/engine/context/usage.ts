// What fills the main agent's window, by source.
import { estimateTokens } from '../../base/text.ts'
import { type Agent, modelOf } from '../agent/agent.ts'
import { type Item, tokensIn } from '../conversation/history.ts'
import { brief } from './briefing.ts'
import { deliverNotes } from './notes.ts'
import { compactionThreshold } from './window.ts'

export interface ContextUsage {
  /** Estimates, largest part of each source first. */
  sources: { name: string; tokens: number; parts: { name: string; tokens: number }[] }[]
  /** As the provider counted, where it has. */
  totalTokens: number
  window: number
  compactsAt: number
}

const TOPIC_SOURCES: Record<string, string> = {
  instructions: 'Instructions',
  skill: 'Skills',
  skills: 'Skills',
  agents: 'Agents',
  servers: 'MCP tools',
}

export async function contextUsage(agent: Agent): Promise<ContextUsage> {
  const { history } = agent
  if (!history.prefix) {
    await brief(agent)
    deliverNotes(agent)
  }
  const tally = new Map<string, Map<string, number>>()
  const add = (source: string, part: string, tokens: number): void => {
    const parts = tally.get(source) ?? new Map<string, number>()
    tally.set(source, parts.set(part, (parts.get(part) ?? 0) + tokens))
  }
  add('System prompt', '', estimateTokens(history.prefix?.system ?? ''))
  for (const tool of history.prefix?.tools ?? []) {
    add(tool.name.startsWith('mcp__') ? 'MCP tools' : 'Tools', tool.name, estimateTokens(JSON.stringify(tool)))
  }
  for (const item of history.items) add(...sourceOf(item), tokensIn(item.message.content))

  const sources = [...tally].map(([name, byPart]) => {
    const parts = [...byPart].map(([name, tokens]) => ({ name, tokens })).sort((a, b) => b.tokens - a.tokens)
    return { name, tokens: parts.reduce((sum, { tokens }) => sum + tokens, 0), parts: parts.filter(({ name }) => name) }
  })
  return {
    sources,
    totalTokens: history.tokens,
    window: modelOf(agent).contextWindow,
    compactsAt: compactionThreshold(agent),
  }
}

function sourceOf({ kind, topic = '' }: Item): [source: string, part: string] {
  const [family = '', ...rest] = topic.split(':')
  const source = TOPIC_SOURCES[family]
  if (source) return [source, rest.join(':')]
  return [kind === 'result' ? 'Tool results' : 'Messages', '']
}
