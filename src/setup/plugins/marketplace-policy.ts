// An administrator's lists of allowed and blocked marketplaces. They hold when adding, installing and loading.
import type { JsonObject } from '../../base/schema.ts'
import type { Settings } from '../settings/schema.ts'
import { isLocal, type MarketplaceSource, objectAt } from './state.ts'

/** The managed setting that rules this marketplace out, if one does. No allowlist admits an unknown source. */
export function forbiddingKey(source: MarketplaceSource | undefined, settings: Settings): string | undefined {
  const isListed = (list: readonly JsonObject[]): boolean =>
    source !== undefined && list.some((pattern) => matches(pattern, source))
  const allowed = settings.strictKnownMarketplaces
  try {
    if (settings.blockedMarketplaces && isListed(settings.blockedMarketplaces)) return 'blockedMarketplaces'
    return allowed && !isListed(allowed) ? 'strictKnownMarketplaces' : undefined
  } catch {
    return 'a hostPattern or pathPattern that is not a regular expression'
  }
}

function matches(pattern: JsonObject, source: MarketplaceSource): boolean {
  const address = addressOf(source)
  if (typeof pattern.hostPattern === 'string')
    return !isLocal(source) && new RegExp(pattern.hostPattern).test(address.split('/')[0] ?? '')
  if (typeof pattern.pathPattern === 'string') return isLocal(source) && new RegExp(pattern.pathPattern).test(address)
  const wanted = addressOf(pattern)
  const isSame = wanted.endsWith('/*') ? address.startsWith(wanted.slice(0, -1)) : wanted === address
  return isSame && ['ref', 'path'].every((key) => pattern[key] === undefined || pattern[key] === objectAt(source)[key])
}

/** One spelling for every way to reach a repository: `host/owner/repo`. Anything else is its path or name. */
export function addressOf({ repo, url, path, name }: JsonObject): string {
  const remote = typeof repo === 'string' ? `https://github.com/${repo}` : url
  if (typeof remote !== 'string') return String(path ?? name)
  const asUrl = remote.replace(/^([^/]+@[^/:]+):/, 'ssh://$1/')
  if (!URL.canParse(asUrl)) return remote
  const { hostname, pathname } = new URL(asUrl)
  return `${hostname}${pathname}`.toLowerCase().replace(/(\.git)?\/*$/, '')
}
