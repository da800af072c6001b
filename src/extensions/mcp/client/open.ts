// Opens a session. Nothing here imports the SDK statically, so a server's process starts while the SDK loads.
import { setTimeout as sleep } from 'node:timers/promises'
import { within } from '../../../base/async.ts'
import { McpFailure } from '../failure.ts'
import { startupMs } from '../limits.ts'
import type { Link, RemoteConfig } from './link.ts'
import { ServerProcess } from './server-process.ts'
import type { Session } from './session.ts'

const RETRY_DELAYS_MS = [100, 200, 400]

export async function openSession(link: Link): Promise<Session> {
  link.signal.throwIfAborted()
  const limit = startupMs(link.services.env)
  const session = await within(handshake(link), limit, link.signal)
  if (!session) throw new McpFailure('lost', `It did not start within ${limit} ms (MCP_TIMEOUT)`)
  return session
}

async function handshake(link: Link): Promise<Session> {
  const config = link.server.transport
  if (config.type !== 'stdio' && config.type !== 'sdk') return handshakeRemote(link, config)
  const peer = config.type === 'stdio' ? new ServerProcess(config, link) : config
  const [{ Session }, { HostTransport, StdioTransport }] = await Promise.all([
    import('./session.ts'),
    import('./local.ts'),
  ])
  if (!(peer instanceof ServerProcess)) return new Session(link, new HostTransport(peer.exchange), false).start()
  const offersLatest = link.services.env.MCP_PROTOCOL_NEGOTIATION === 'auto'
  return new Session(link, new StdioTransport(peer), offersLatest).start()
}

async function handshakeRemote(link: Link, config: RemoteConfig): Promise<Session> {
  const [{ Session }, { remoteTransport }] = await Promise.all([import('./session.ts'), import('./remote.ts')])
  const negotiates = config.type === 'http' && link.services.env.MCP_PROTOCOL_NEGOTIATION !== 'legacy'
  for (let attempt = 0; ; attempt++) {
    // Some older servers break on being asked for their revision, so every other attempt does not ask.
    const session = new Session(link, await remoteTransport(config, link), negotiates && attempt % 2 === 0)
    try {
      return await session.start()
    } catch (error) {
      const delay = RETRY_DELAYS_MS[attempt]
      if (delay === undefined || !deservesRetry(error, attempt)) throw error
      await sleep(delay, undefined, { signal: link.signal })
    }
  }
}

function deservesRetry(error: unknown, attempt: number): boolean {
  return error instanceof McpFailure && error.retriesAtStart > attempt
}
