import { statSync } from 'node:fs'
import type { ServerResponse } from 'node:http'
import { createInterface } from 'node:readline'
import { expect, test, type World } from '../support/index.ts'
import { ALLOW, httpServer, use } from './support/servers.ts'

const json = (response: ServerResponse, value: object, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value))

/** A server that is its own authority. Each refresh token is good once; `expire` ends the current access token. */
async function protectedServer(world: World) {
  let issued = 0
  let valid = false
  const server = await httpServer(world, ({ path, headers, body, message }, response) => {
    const origin = `http://${headers.host}`
    if (path === '/.well-known/oauth-authorization-server') {
      const endpoints = ['authorization', 'token', 'registration'].map((name) => [
        `${name}_endpoint`,
        `${origin}/${name}`,
      ])
      return json(response, { issuer: origin, response_types_supported: ['code'], ...Object.fromEntries(endpoints) })
    }
    if (path === '/registration') return json(response, { ...message, client_id: 'client' })
    if (path === '/token') {
      const form = new URLSearchParams(body)
      valid = form.get('code') === 'good' || form.get('refresh_token') === `refresh-${issued}`
      if (!valid) return json(response, { error: 'invalid_grant' }, 400)
      return json(response, {
        token_type: 'Bearer',
        access_token: `access-${++issued}`,
        refresh_token: `refresh-${issued}`,
      })
    }
    if (path !== '/mcp') return response.writeHead(404).end()
    return !(valid && headers.authorization === `Bearer access-${issued}`) && response.writeHead(401).end()
  })
  world.home({ '.claude.json': { mcpServers: { s: server.entry } } })
  const expire = () => {
    valid = false
  }
  return { ...server, expire }
}

/** `visit` stands for the browser: it is given the redirect address with its state, and a way to paste text. */
function login(world: World, visit: (callback: string, paste: (text: string) => void) => unknown) {
  return world.exec(['mcp', 'login', 's', '--no-browser'], {
    drive({ stdout, stdin }) {
      createInterface({ input: stdout }).on('line', (line) => {
        const query = line.startsWith('http') && new URL(line).searchParams
        if (query) visit(`${query.get('redirect_uri')}?state=${query.get('state')}`, (text) => stdin.write(`${text}\n`))
      })
    },
  })
}

test('without a sign-in the model is told, and nothing is registered', async ({ world }) => {
  const server = await protectedServer(world)
  const run = await world.run()
  expect(run.init.mcp_servers[0].status).toBe('needs-auth')
  expect(run.first).toMention('reins mcp login s')
  expect(new Set(server.seen.map(({ path }) => path))).toEqual(new Set(['/mcp']))
})

test('tokens are stored privately, renewed when they expire, and forgotten on logout', async ({ world }) => {
  const server = await protectedServer(world)
  expect((await login(world, (callback, paste) => paste(`${callback}&code=good`))).code).toBe(0)
  const file = world.sh('grep -rl access-1 ~').trim()
  expect([file.startsWith(world.homePath('.reins')), statSync(file).mode & 0o777]).toEqual([true, 0o600])

  const afterExpiry = () => {
    server.expire()
    return use('echo')
  }
  const { results } = await world.run([use('echo'), afterExpiry, afterExpiry], ALLOW)
  expect(results.map((result) => result?.text)).toEqual(['echo {}', 'echo {}', 'echo {}'])

  await world.exec(['mcp', 'logout', 's'])
  expect(world.sh('grep -rl access- ~ || true')).toBe('')
  expect((await world.run()).init.mcp_servers[0].status).toBe('needs-auth')
})

test('a redirect without our state is ignored, and a refusal is reported', async ({ world }) => {
  await protectedServer(world)
  const exit = await login(world, async (callback) => {
    await fetch(`${callback}-other&code=good`)
    await fetch(`${callback}&error=access_denied`)
  })
  expect(exit.code).toBe(1)
  expect(exit.stderr).toMention('access_denied')
})
