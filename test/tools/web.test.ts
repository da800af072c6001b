import { once } from 'node:events'
import { createServer } from 'node:http'
import { secureUrl } from '../../src/tools/web/download.ts'
import { call, expect, say, test } from '../support/index.ts'

const WEB = { allow: 'WebFetch' }
const fetchPage = (url) => call('WebFetch', { url, prompt: 'What is it?' })

async function site(world, answer) {
  const asked: string[] = []
  const server = createServer((request, response) => {
    asked.push(String(request.url))
    answer(request.url, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  world.defer(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${(server.address() as { port: number }).port}`, asked }
}

test('a page goes to the small model as Markdown, and is fetched once', async ({ world }) => {
  const { url, asked } = await site(world, (path, response) =>
    path === '/old'
      ? response.writeHead(301, { location: '/new' }).end()
      : response.writeHead(200, { 'content-type': 'text/html' }).end('<script>NOISE</script><h1>Title</h1><b>bold</b>'),
  )
  const run = await world.run(
    [fetchPage(`${url}/old`), say('first answer'), fetchPage(`${url}/old#part`), say('second')],
    WEB,
  )
  expect(run.requests[1].text).toMention('# Title', '**bold**', 'What is it?')
  expect(run.requests[1].text).not.toMention('NOISE')
  expect(run.last).toMention('first answer', 'second')
  expect(asked).toEqual(['/old', '/new'])
})

test('a redirect to another host is reported, not followed', async ({ world }) => {
  const other = await site(world, (_, response) => response.end())
  const { url } = await site(world, (_, response) => response.writeHead(302, { location: `${other.url}/there` }).end())
  const run = await world.run([fetchPage(url)], WEB)
  expect(run.results[0].text).toMention('redirects', `${other.url}/there`)
  expect(other.asked).toEqual([])
})

test('an endless page is cut', async ({ world }) => {
  const { url } = await site(world, (_, response) => {
    const pour = () => response.write('word '.repeat(100_000))
    response.on('drain', pour)
    pour()
  })
  const run = await world.run([fetchPage(url), say('words')], WEB)
  expect(run.requests[1].text.length).toBeLessThan(110_000)
  expect(run.results[0].text).toMention('only its start')
})

test('failures name their cause', async ({ world }) => {
  const { url } = await site(world, (path, response) => {
    if (path === '/loop') response.writeHead(302, { location: '/loop' }).end()
    else if (path === '/binary') response.end(Buffer.alloc(9))
    else response.writeHead(404).end()
  })
  const run = await world.run(
    ['/loop', '/binary', '/gone'].map((path) => fetchPage(url + path)),
    WEB,
  )
  const causes = ['10 redirects', 'not text', '404']
  expect(run.results).toMatchObject(causes.map((cause) => ({ error: true, text: expect.stringContaining(cause) })))
})

test('only loopback keeps plain http, and only web addresses are fetched', () => {
  const schemes = ['http://localhost:3000', 'http://[::1]', 'http://example.test', 'http://127.0.0.1.example.test']
  expect(schemes.map((url) => secureUrl(url).protocol)).toEqual(['http:', 'http:', 'https:', 'https:'])
  for (const url of ['file:///a.txt', 'no url', 'https://user:key@example.test']) expect(() => secureUrl(url)).toThrow()
})
