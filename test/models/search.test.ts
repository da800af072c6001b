import { expect, type Json, test } from '../support/index.ts'
import { modelsIn, sse, startProvider } from './kit.ts'
import { everyProvider } from './providers.ts'

const HIT = { title: 'Streams', url: 'https://docs.example.org/streams' }
const RESULTS = [
  { ...HIT, content: 'About streams.' },
  { title: 'Spam', url: 'https://notexample.org/' },
]
const QUERY = { query: 'node streams & pipes', allowedDomains: ['example.org'] }
const signal = new AbortController().signal

function serverToolStream(content: unknown) {
  const blocks = [
    { type: 'server_tool_use', id: 's', name: 'web_search' },
    { type: 'web_search_tool_result', content },
    { type: 'text', text: 'They ' },
    { type: 'text', text: 'flow.' },
  ]
  const events = blocks.flatMap((content_block, index) => [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_stop', index },
  ])
  const usage = { server_tool_use: { web_search_requests: 2 } }
  return {
    chunks: sse(
      ...events,
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
      { type: 'message_stop' },
    ),
  }
}

test("Anthropic's server tool searches, and is paid for", async ({ world }) => {
  const { provider, env } = await everyProvider(world)
  const costs: unknown[] = []
  const models = modelsIn(world, env, { onReply: (reply) => costs.push(reply.costUsd) })
  const main = await models.main()
  provider.answers.push(
    serverToolStream([{ ...HIT, encrypted_content: 'x' }]),
    serverToolStream({ error_code: 'too_many_requests' }),
  )
  expect(await models.search(main, QUERY, signal)).toEqual({ ok: true, summary: 'They flow.', hits: [HIT] })
  expect(provider.requests[0].body.tools).toEqual([
    { type: 'web_search_20250305', name: 'web_search', max_uses: 8, allowed_domains: ['example.org'] },
  ])
  expect(costs).toEqual([0.02])
  expect(await models.search(main, QUERY, signal)).toMatchObject({
    failure: { message: expect.stringContaining('too_many_requests') },
  })
  expect([models.canSearch(main), models.canSearch(await models.resolve('ollama/q', main))]).toEqual([true, false])
})

test.for([
  ['brave', { '/res/v1/web/search': { web: { results: RESULTS } } }, { 'x-subscription-token': 'b' }],
  ['tavily', { '/search': { results: RESULTS } }, { authorization: 'Bearer t' }],
  ['searxng', { '/search': { results: RESULTS } }, {}],
] as Json[])('%s searches for any model, within the allowed domains', async ([service, pages, headers], { world }) => {
  const provider = await startProvider(world, pages)
  world.home({ '.reins/settings.json': { search: { service, baseUrl: provider.url } } })
  const models = modelsIn(world, { BRAVE_API_KEY: 'b', TAVILY_API_KEY: 't' }, { model: 'gemini/gemini-3.5-flash' })
  const main = await models.main()
  expect(models.canSearch(main)).toBe(true)
  expect(await models.search(main, QUERY, signal)).toEqual({
    ok: true,
    summary: 'Streams: About streams.',
    hits: [HIT],
  })
  const [asked] = provider.lookUps
  expect(asked.headers).toMatchObject(headers)
  expect(asked.body.query ?? new URL(asked.url, provider.url).searchParams.get('q')).toMention(QUERY.query)
})
