// Plugins, marketplaces, repositories and servers for the tests to install from.
import { readdirSync } from 'node:fs'
import { createServer, type IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { ZipFile } from 'yazl'
import { expect, markdown, type World } from '../support/index.ts'

type Files = Record<string, unknown>

export const under = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]))

export const skill = (marker: string) => markdown({ description: `ABOUT_${marker}` }, `BODY_${marker}`)

export const plugin = (name: string, manifest: object = {}, files: Files = {}): Files => ({
  '.claude-plugin/plugin.json': { name, version: '1.0.0', ...manifest },
  'skills/review/SKILL.md': skill(name),
  ...files,
})

export const catalog = (plugins: object[], extra: object = {}) => ({
  name: 'shop',
  owner: { name: 'Team' },
  plugins,
  ...extra,
})

/** Runs `reins plugin …`, which must succeed, and returns all that it printed. */
export async function ok(world: World, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await world.exec(['plugin', ...args])
  expect(code, stderr).toBe(0)
  return stdout + stderr
}

/** Runs `reins plugin …`, which must fail without a stack trace. */
export async function fails(world: World, ...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await world.exec(['plugin', ...args])
  expect(code, stdout + stderr).toBe(1)
  expect(stderr).not.toMention('Reins failed')
  return stdout + stderr
}

/** Adds the marketplace `shop` from ~/market. A name stands for an entry with its folder under plugins/. */
export async function openShop(world: World, entries: (string | object)[], files: Files = {}, extra?: object) {
  const plugins = entries.map((entry) =>
    typeof entry === 'string' ? { name: entry, source: `./plugins/${entry}` } : entry,
  )
  world.home(
    under('market', { '.claude-plugin/marketplace.json': catalog(plugins, extra), ...under('plugins', files) }),
  )
  await ok(world, 'marketplace', 'add', '~/market')
}

/** Commits the files to ~/repos/NAME and pushes them to the bare ~/repos/NAME.git. */
export function publish(world: World, name: string, files: Files, tag?: string) {
  world.home(under(`repos/${name}`, files))
  const sha =
    world.sh(`cd ~/repos/${name} && git init -q && git add -A && git commit -qm change && ${tag ? `git tag ${tag} &&` : ''}
    git init -q --bare ../${name}.git && git push -q --tags ../${name}.git main && git rev-parse HEAD`)
  return { url: `file://${world.homePath(`repos/${name}.git`)}`, sha: sha.trim() }
}

/** A loopback server. Routes may be added later; a function answers with a redirect to what it returns. */
export async function serveFiles(world: World) {
  const routes: Files = {}
  const requests: IncomingMessage[] = []
  const server = createServer((request, response) => {
    requests.push(request)
    const route = routes[request.url ?? '']
    if (route === undefined) response.writeHead(404).end()
    else if (typeof route === 'function') response.writeHead(302, { location: route() }).end()
    else response.end(Buffer.isBuffer(route) || typeof route === 'string' ? route : JSON.stringify(route))
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  world.defer(() => server.close())
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, routes, requests }
}

export function zip(files: Files, links: Record<string, string> = {}): Promise<Buffer> {
  const archive = new ZipFile()
  for (const [name, value] of Object.entries(files)) {
    const content = typeof value === 'string' ? value : JSON.stringify(value)
    archive.addBuffer(Buffer.from(content), name, { mode: name.endsWith('.sh') ? 0o100755 : 0o100644 })
  }
  for (const [name, target] of Object.entries(links)) archive.addBuffer(Buffer.from(target), name, { mode: 0o120777 })
  archive.end()
  return buffer(archive.outputStream)
}

export const records = (world: World, id: string) =>
  world.homeJson('.claude/plugins/installed_plugins.json').plugins[id]

export const installedFile = (world: World, id: string, name: string) => `${records(world, id)[0].installPath}/${name}`

export const stateListing = (world: World) => readdirSync(world.homePath('.claude'), { recursive: true }).sort()
