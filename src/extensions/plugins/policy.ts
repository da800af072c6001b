// What an administrator's settings, and the reserved names, forbid.
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { readManagedSettings } from '../../setup/layers.ts'
import { type MarketplaceSource, objectAt } from '../../setup/plugins/state.ts'
import type { Setup } from '../../setup/types.ts'
import { strictly } from './context.ts'
import { describeSource } from './marketplace-source.ts'

/** Settings everywhere enable plugins from these names, so a stranger's repository may not take one. */
const RESERVED_NAMES = [
  'agent-skills',
  'anthropic-agent-skills',
  'anthropic-marketplace',
  'anthropic-plugins',
  'claude-code-marketplace',
  'claude-code-plugins',
  'claude-community',
  'claude-for-financial-services',
  'claude-for-legal',
  'claude-plugins-community',
  'claude-plugins-official',
  'financial-services-plugins',
  'first-party-plugins',
  'healthcare',
  'knowledge-work-plugins',
  'life-sciences',
]
const PSEUDO_MARKETPLACES = ['inline', 'skills-dir', 'builtin', 'synced']

export function checkNameNotReserved(name: string, source: MarketplaceSource): void {
  if (PSEUDO_MARKETPLACES.includes(name)) throw new UserError(`A marketplace cannot be named "${name}".`)
  const isOwnCopy = source.source === 'directory' || source.source === 'file'
  if (
    RESERVED_NAMES.includes(name.toLowerCase()) &&
    !isOwnCopy &&
    !addressOf(source).startsWith('github.com/anthropics/')
  )
    throw new UserError(`The name "${name}" is reserved for Anthropic's repositories. Give the marketplace another.`)
}

export function checkMarketplaceAllowed(source: MarketplaceSource, setup: Setup): void {
  const isListed = (list: unknown[]): boolean => list.some((pattern) => matches(objectAt(pattern), source))
  const allowlists = managedValues(setup, 'strictKnownMarketplaces', 'allowedMarketplaces').filter(Array.isArray)
  const blocklists = managedValues(setup, 'blockedMarketplaces').filter(Array.isArray)
  const refuse = (key: string): UserError =>
    new UserError(`Managed settings (${key}) do not allow the marketplace ${describeSource(source)}.`)
  if (blocklists.some(isListed)) throw refuse('blockedMarketplaces')
  if (allowlists.length > 0 && !allowlists.some(isListed)) throw refuse('strictKnownMarketplaces')
}

export function checkChoiceAllowed(id: string, isOn: boolean, setup: Setup): void {
  if (managedValues(setup, 'enabledPlugins').some((enabled) => objectAt(enabled)[id] === !isOn))
    throw new UserError(`Managed settings (enabledPlugins) ${isOn ? 'forbid' : 'require'} the plugin ${id}.`)
}

export function checkCommandSourcesAllowed(setup: Setup): void {
  if (managedValues(setup, 'disableCommandPluginSources').includes(true))
    throw new UserError('Managed settings (disableCommandPluginSources) forbid plugins that a command fetches.')
}

function managedValues({ places }: Setup, ...keys: string[]): unknown[] {
  const layers = strictly((problems) => readManagedSettings(places, problems))
  return layers.flatMap(({ value }) => keys.map((key) => objectAt(value)[key]))
}

function matches(pattern: JsonObject, source: MarketplaceSource): boolean {
  const address = addressOf(source)
  const isLocal = source.source === 'directory' || source.source === 'file'
  if (typeof pattern.hostPattern === 'string')
    return !isLocal && new RegExp(pattern.hostPattern).test(address.split('/')[0] ?? '')
  if (typeof pattern.pathPattern === 'string') return isLocal && new RegExp(pattern.pathPattern).test(address)
  const wanted = addressOf(pattern)
  const isSame = wanted.endsWith('/*') ? address.startsWith(wanted.slice(0, -1)) : wanted === address
  return isSame && ['ref', 'path'].every((key) => pattern[key] === undefined || pattern[key] === objectAt(source)[key])
}

/** One spelling for every way to reach a repository: `host/owner/repo`. Anything else is its path or name. */
function addressOf({ repo, url, path, name }: JsonObject): string {
  const remote = typeof repo === 'string' ? `https://github.com/${repo}` : url
  if (typeof remote !== 'string') return String(path ?? name)
  const asUrl = remote.replace(/^([^/]+@[^/:]+):/, 'ssh://$1/')
  if (!URL.canParse(asUrl)) return remote
  const { hostname, pathname } = new URL(asUrl)
  return `${hostname}${pathname}`.toLowerCase().replace(/(\.git)?\/*$/, '')
}
