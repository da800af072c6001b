import { agent, call, expect, type Step, say, test, together } from '../support/index.ts'

const hit = { type: 'web_search_result', title: 'Release notes', url: 'https://example.com/notes' }
const results: Step = { blocks: [{ type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [hit] }] }
const found = together(results, say('Version 9 is out.'))
const search = (extra?: object) => call('WebSearch', { query: 'THE_QUERY', ...extra })
const OPTIONS = { allow: 'WebSearch', routes: { THE_QUERY: [found, found] } }

test('a search goes through the server tool, and its links come back', async ({ world }) => {
  const run = await world.run([search({ allowed_domains: ['example.com'] })], OPTIONS)
  expect(run.seen.THE_QUERY[0].body.tools).toMatchObject([{ name: 'web_search', allowed_domains: ['example.com'] }])
  expect(run.results[0].text).toMention('Version 9 is out.', hit.url)
})

test('nothing is searched without approval, or with both domain lists', async ({ world }) => {
  const unapproved = await world.run([search()], { routes: OPTIONS.routes })
  const both = await world.run([search({ allowed_domains: ['a.com'], blocked_domains: ['b.com'] })], OPTIONS)
  for (const run of [unapproved, both]) expect([run.results[0].error, run.seen.THE_QUERY]).toEqual([true, []])
})

test('the cap counts subagents too, and ends in a notice, not an error', async ({ world }) => {
  const run = await world.run([agent('general-purpose', 'DELEGATED'), search(), search()], {
    ...OPTIONS,
    routes: { ...OPTIONS.routes, DELEGATED: [search(), say('searched')] },
    env: { CLAUDE_CODE_MAX_WEB_SEARCHES_PER_SESSION: '2' },
  })
  expect(run.seen.THE_QUERY).toHaveLength(2)
  expect(run.results.at(-1)).toMatchObject({ error: false, text: expect.not.stringContaining(hit.url) })
})
