// Signs in: the user opens an address, and the browser brings a code back to a listener on this machine.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { within } from '../../../base/async.ts'
import { positiveInteger } from '../../../base/env.ts'
import { messageOf, UserError } from '../../../base/errors.ts'
import { printable } from '../../../base/text.ts'
import { createFetch } from '../client/fetch.ts'
import type { Connection } from '../connection.ts'
import { Secrets } from '../secrets.ts'
import { CredentialFile } from './credentials.ts'
import { startFlow } from './provider.ts'

const PATIENCE_MS = 5 * 60_000

export async function login(
  connection: Connection,
  showUrl: (url: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { server, services } = connection
  const config = server.transport
  if (config.type !== 'http' && config.type !== 'sse') {
    throw new UserError(`"${server.name}" is a ${config.type} server. Only http and sse servers have a sign-in.`)
  }
  if (server.state !== 'enabled') throw new UserError(connection.trouble())
  // A refusal says where to sign in, and for what.
  await connection.connect(signal)
  const listener = createServer()
  try {
    const port = config.oauth?.callbackPort ?? positiveInteger(services.env, 'MCP_OAUTH_CALLBACK_PORT') ?? 0
    await once(listener.listen(port, '127.0.0.1'), 'listening')
    const state = randomUUID()
    const callback = awaitCallback(listener, state)
    const step = await startFlow({
      config,
      file: new CredentialFile(services.places, server.name, config.url),
      fetch: createFetch(services.env, signal),
      browser: {
        redirectUrl: `http://localhost:${(listener.address() as AddressInfo).port}/callback`,
        state,
        open: (url) => showUrl(webAddress(url)),
      },
    })
    await step()
    const answer = await within(callback, PATIENCE_MS, signal)
    await step({ authorizationCode: codeIn(answer), iss: answer?.get('iss') ?? undefined })
  } catch (error) {
    const cause = new Secrets(server, services.env).hide(messageOf(error))
    throw new UserError(`Could not sign in to "${server.name}": ${printable(cause)}`)
  } finally {
    listener.close()
  }
  await connection.reconnect()
}

/** Any page can send the browser here, so only the request that carries our `state` counts. */
function awaitCallback(listener: Server, state: string): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    listener.on('request', ({ url = '' }, response) => {
      const parameters = new URLSearchParams(url.slice(url.indexOf('?') + 1))
      const isOurs = parameters.get('state') === state
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain', connection: 'close' })
      response.end(isOurs ? 'You can close this tab and return to Reins.' : 'Reins did not start this sign-in.')
      if (isOurs) resolve(parameters)
    })
  })
}

function codeIn(answer: URLSearchParams | undefined): string {
  if (!answer) throw new Error('the browser did not come back.')
  const code = answer.get('code')
  if (!code) throw new Error(answer.get('error_description') ?? answer.get('error') ?? 'no code came back.')
  return code
}

/** The address comes from the server and goes to whatever opens links on this machine. */
function webAddress({ protocol, href }: URL): string {
  if (protocol !== 'https:' && protocol !== 'http:') throw new Error(`its sign-in page is not a web address: ${href}`)
  return href
}
