// The ways in which a marketplace is named, and fetched.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../../base/errors.ts'
import { absolutePath } from '../../../base/paths.ts'
import { pathFault } from '../../../setup/plugins/catalog.ts'
import type { KnownMarketplace, MarketplaceSource } from '../../../setup/plugins/state.ts'
import { statOf } from '../../../setup/reading/files.ts'
import type { Places } from '../../../setup/types.ts'
import { type PluginContext, withoutSecrets } from '../context.ts'
import { download } from './download.ts'
import { checkOut, GITHUB_SHORTHAND } from './git.ts'

const GIT_ADDRESS = /^(ssh|git|file):\/\/|^[\w.-]+@[\w.-]+:|\.git\/?$|\/_git\//
const FORGE_PAGE = /^https:\/\/(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)\/(?!.*\.json$)/

/** A path, `owner/repo[@ref]`, a git URL with an optional `#ref`, or the URL of a catalog. */
export function parseMarketplaceSource(text: string, places: Places): MarketplaceSource {
  const path = absolutePath(text, places.launchDir, places.home)
  const stats = statOf(path)
  if (stats?.isFile()) return { source: 'file', path }
  if (stats)
    return statOf(join(path, 'HEAD')) && statOf(join(path, 'objects'))
      ? { source: 'git', url: path }
      : { source: 'directory', path }
  if (/^[./~]/.test(text)) throw new UserError(`${path} does not exist.`)

  const [repo = '', tag] = text.split(/[@#](.*)/)
  if (GITHUB_SHORTHAND.test(repo)) return { source: 'github', repo, ...(tag && { ref: tag }) }
  const [url = '', ref] = text.split(/#(.*)/)
  if (GIT_ADDRESS.test(url) || FORGE_PAGE.test(url) || (ref && url.includes('://')))
    return { source: 'git', url, ...(ref && { ref }) }
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return { source: 'url', url }
  throw new UserError(
    `"${withoutSecrets(text)}" is not a folder, owner/repo, a git URL or the URL of a marketplace.json.`,
  )
}

export function describeSource(source: MarketplaceSource): string {
  if (source.source === 'settings') return 'settings'
  const address = 'repo' in source ? source.repo : 'url' in source ? withoutSecrets(source.url) : source.path
  return 'ref' in source && source.ref ? `${address}#${source.ref}` : address
}

/** Puts the marketplace at `target`, unless it is on this machine already. Returns where it is. */
export async function fetchMarketplace(
  source: MarketplaceSource,
  target: string,
  context: PluginContext,
): Promise<KnownMarketplace> {
  switch (source.source) {
    case 'directory':
    case 'file': {
      const { projectRoot, home } = context.setup.places
      const path = absolutePath(source.path, projectRoot, home)
      return { source: { ...source, path }, installLocation: path }
    }
    case 'github':
    case 'git': {
      const url = source.source === 'git' ? source.url : source.repo
      const sparse = source.sparsePaths && ['.claude-plugin', ...source.sparsePaths]
      await checkOut({ url, ref: source.ref, sparse }, target, context)
      const fault = source.path && pathFault(target, join(target, source.path), 'marketplace')
      if (fault) throw new UserError(`The path "${source.path}" ${fault}.`)
      break
    }
    case 'url':
      writeFileSync(target, await download(source.url, source, context))
      break
    case 'settings':
      writeFileSync(target, JSON.stringify({ name: source.name, owner: { name: 'settings' }, plugins: source.plugins }))
      break
    default:
      throw new UserError(`Reins does not support the marketplace source "${(source as MarketplaceSource).source}".`)
  }
  return { source, installLocation: target }
}
