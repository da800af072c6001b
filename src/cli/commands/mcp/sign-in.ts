// `reins mcp login` and `logout`.

import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { UserError } from '../../../base/errors.ts'
import { request } from '../../../base/http.ts'
import { CatalogMemory } from '../../../extensions/mcp/catalog.ts'
import { CredentialFile } from '../../../extensions/mcp/oauth/credentials.ts'
import { complain } from '../../../frontends/shared/diagnostics.ts'
import { say } from '../../console.ts'
import { readSetup, serverNamed, withServers } from './servers.ts'

export async function login(name: string, flags: { browser: boolean }): Promise<void> {
  const setup = await readSetup(false)
  const showUrl = (url: string): void => {
    say(`Open this address to sign in:\n\n${url}\n`)
    say('If the browser is on another machine, paste here the address at which it ends up.')
    if (flags.browser) openBrowser(url)
    relayPastedAddress(new URL(url).searchParams.get('redirect_uri') ?? '')
  }
  await withServers(setup, [serverNamed(name, setup)], async (hub) => {
    await hub.login(name, showUrl, new AbortController().signal)
    const error = hub.statuses()[0]?.error
    if (error) throw new UserError(`Signed in to "${name}", but the server still refuses: ${error}`)
    say(`Signed in to "${name}".`)
  })
}

export async function logout(name: string): Promise<void> {
  const setup = await readSetup(false)
  const server = serverNamed(name, setup)
  if (!('url' in server.transport)) throw new UserError(`"${name}" is a command, which has no sign-in.`)
  new CredentialFile(setup.places, name, server.transport.url).signOut()
  new CatalogMemory(server, setup.places).keep(undefined)
  say(`Signed out of "${name}".`)
}

/** Not one of our process groups: the browser must outlive this command. If there is none, the address is printed. */
function openBrowser(url: string): void {
  const opener = process.env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open')
  spawn(opener, [url], { detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref()
}

/** Passes it to our own listener, as the browser would have. */
function relayPastedAddress(redirect: string): void {
  createInterface({ input: process.stdin }).on('line', async (line) => {
    const address = line.trim()
    if (!address.startsWith(`${redirect}?`)) return complain(`That is not the address. It begins with ${redirect}`)
    const answer = await request(address, { env: {} }).catch(() => undefined)
    if (answer?.resume().statusCode !== 200) complain('That address belongs to another sign-in.')
  })
}
