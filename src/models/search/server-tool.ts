// Web search through Anthropic's server tool, in a conversation of its own.
import { attempt } from '../attempt.ts'
import { ModelError } from '../failures.ts'
import { withFallbacks } from '../retry.ts'
import type { Target } from '../target.ts'
import type { ModelRequest, WebQuery, WebSearchOutcome } from '../types.ts'

type Results = { title: string; url: string }[] | { error_code: string }

const MOST_SEARCHES = 8
const SYSTEM = 'Search the web for the query. Report briefly what the results say, and which page says it.'

export async function searchWithModel(target: Target, query: WebQuery, signal: AbortSignal): Promise<WebSearchOutcome> {
  const started = Date.now()
  const request: ModelRequest = { system: SYSTEM, tools: [], messages: [], effort: 'low', thinkingBudget: 0, signal }
  const outcome = await withFallbacks([target], request, () =>
    attempt(target, request, [bodyOf(query, request, target)]),
  )
  if (!outcome.ok) return outcome
  const reply = outcome.value.reply(target, [], new Set())
  target.options.onReply?.(reply, Date.now() - started)

  const results = outcome.value.starts
    .filter((block) => block.type === 'web_search_tool_result')
    .map((block) => block.content as Results)
  const hits = results.flatMap((found) => (Array.isArray(found) ? found : [])).map(({ title, url }) => ({ title, url }))
  const fault = results.find((found) => 'error_code' in found)
  if (fault && hits.length === 0) {
    return { ok: false, failure: new ModelError('unknown', `The search failed: ${fault.error_code}.`).failure }
  }
  // Citations split a sentence into several blocks.
  return { ok: true, summary: reply.content.map((block) => (block.type === 'text' ? block.text : '')).join(''), hits }
}

function bodyOf({ query, allowedDomains, blockedDomains }: WebQuery, request: ModelRequest, target: Target): Buffer {
  const tool = {
    type: 'web_search_20250305',
    name: 'web_search',
    max_uses: MOST_SEARCHES,
    allowed_domains: allowedDomains?.length ? allowedDomains : undefined,
    blocked_domains: blockedDomains?.length ? blockedDomains : undefined,
  }
  const messages = [{ role: 'user', content: query }]
  return Buffer.from(
    JSON.stringify({ ...target.wire.fields(request, target), system: SYSTEM, tools: [tool], messages }),
  )
}
