// Web search through a service of the user's choice, for any model.
import type { Env } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { type HttpRequest, readBody, request } from '../../base/http.ts'
import { clip } from '../../base/text.ts'
import { SEARCH_KEY_VARIABLES, type SearchSettings } from '../model-settings.ts'
import type { WebQuery, WebSearchOutcome } from '../types.ts'

interface Result {
  title: string
  url: string
  content?: string
  description?: string
}

interface Service {
  baseUrl?: string
  request(query: WebQuery, key: string): { path: string } & Pick<HttpRequest, 'headers' | 'body'>
}

const MOST_RESULTS = 10
const MAX_BYTES = 4 * 1024 * 1024
const TIMEOUT_MS = 30_000

const SERVICES: Readonly<Record<SearchSettings['service'], Service>> = {
  brave: {
    baseUrl: 'https://api.search.brave.com',
    request: (query, key) => ({
      path: `/res/v1/web/search?text_decorations=false&q=${withSites(query)}`,
      headers: { accept: 'application/json', 'x-subscription-token': key },
    }),
  },
  tavily: {
    baseUrl: 'https://api.tavily.com',
    request: ({ query, allowedDomains, blockedDomains }, key) => ({
      path: '/search',
      headers: { 'content-type': 'application/json', authorization: `Bearer ${key}` },
      body: JSON.stringify({
        query,
        max_results: MOST_RESULTS,
        include_domains: allowedDomains,
        exclude_domains: blockedDomains,
      }),
    }),
  },
  searxng: { request: (query) => ({ path: `/search?format=json&q=${withSites(query)}` }) },
}

export async function searchWithService(
  settings: SearchSettings,
  query: WebQuery,
  env: Env,
  signal: AbortSignal,
): Promise<WebSearchOutcome> {
  try {
    const results = (await fetchResults(settings, query, env, signal))
      .filter(({ url }) => isWanted(url, query))
      .slice(0, MOST_RESULTS)
    const summary = results.map(
      ({ title, content, description }) => `${title}: ${clip(content ?? description ?? '', 600)}`,
    )
    return { ok: true, summary: summary.join('\n\n'), hits: results.map(({ title, url }) => ({ title, url })) }
  } catch (error) {
    const message = `The search with ${settings.service} failed: ${messageOf(error)}`
    return { ok: false, failure: { kind: signal.aborted ? 'aborted' : 'unknown', message } }
  }
}

async function fetchResults(
  settings: SearchSettings,
  query: WebQuery,
  env: Env,
  signal: AbortSignal,
): Promise<Result[]> {
  const service = SERVICES[settings.service]
  const variable = SEARCH_KEY_VARIABLES[settings.service]
  const key = (variable && env[variable]?.trim()) ?? ''
  const baseUrl = settings.baseUrl ?? service.baseUrl
  if (variable && !key) throw new Error(`${variable} is not set.`)
  if (!baseUrl) throw new Error('"search" in ~/.reins/settings.json needs a "baseUrl".')

  const { path, ...rest } = service.request(query, key)
  const limited = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)])
  const response = await request(baseUrl.replace(/\/+$/, '') + path, { ...rest, env, signal: limited })
  const text = (await readBody(response, MAX_BYTES)).bytes.toString()
  if (response.statusCode !== 200) throw new Error(`It answered ${response.statusCode}: ${clip(text, 300)}`)
  const answer: { results?: Result[]; web?: { results?: Result[] } } = JSON.parse(text)
  return answer.web?.results ?? answer.results ?? []
}

function withSites({ query, allowedDomains = [] }: WebQuery): string {
  const sites = allowedDomains.map((domain) => `site:${domain}`).join(' OR ')
  return encodeURIComponent(`${query} ${sites}`.trim().toWellFormed())
}

/** Checked here too, since a service treats `site:` as a hint. */
function isWanted(url: string, { allowedDomains = [], blockedDomains = [] }: WebQuery): boolean {
  if (!URL.canParse(url)) return false
  const isUnder = (domain: string): boolean => `.${new URL(url).hostname}`.endsWith(`.${domain.toLowerCase()}`)
  return !blockedDomains.some(isUnder) && (allowedDomains.length === 0 || allowedDomains.some(isUnder))
}
