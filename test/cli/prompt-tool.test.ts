import { bash, call, expect, mcpServer, test, userMessage, type World } from '../support/index.ts'

const ROUTES = {
  'with -p': {},
  'under a host': { prompt: null, stdin: JSON.stringify(userMessage('go')), args: ['--input-format', 'stream-json'] },
}

function run(world: World, route: string, tool: string, answer: unknown) {
  const config = JSON.stringify({ mcpServers: { judge: mcpServer(`answer=${JSON.stringify(answer)}`) } })
  const args = ['--mcp-config', config, '--permission-prompt-tool', tool, ...(ROUTES[route].args ?? [])]
  return world.run([bash('touch made'), call(tool)], { ...ROUTES[route], args })
}

test.for(Object.keys(ROUTES))('the prompt tool approves, and is kept from the model %s', async (route, { world }) => {
  const { init, requests, results } = await run(world, route, 'mcp__judge__echo', {
    behavior: 'allow',
    updatedInput: {},
  })
  expect(world.exists('made')).toBe(true)
  expect([...init.tools, ...requests[0].tools].join()).not.toMention('mcp__judge__echo')
  expect(results.map(({ error }) => error)).toEqual([false, true])
})

test('a malformed answer denies the call', async ({ world }) => {
  const { results } = await run(world, 'with -p', 'mcp__judge__echo', { behavior: 'allow', updatedInput: 'rm' })
  expect(results[0].text).toMention('updatedInput')
  expect(world.exists('made')).toBe(false)
})

test('a prompt tool that does not exist fails the run, by name', async ({ world }) => {
  const { code, stderr } = await run(world, 'with -p', 'mcp__judge__missing', {})
  expect([code, world.exists('made')]).toEqual([1, false])
  expect(stderr).toMention('mcp__judge__missing')
})
