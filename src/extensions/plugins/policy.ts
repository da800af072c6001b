// What an administrator's settings, and the reserved names, forbid.
import { UserError } from '../../base/errors.ts'
import { addressOf, forbiddingKey } from '../../setup/plugins/marketplace-policy.ts'
import { isLocal, type MarketplaceSource, objectAt } from '../../setup/plugins/state.ts'
import { readManagedSettings } from '../../setup/settings/layers.ts'
import type { Setup } from '../../setup/types.ts'
import { strictly } from './context.ts'
import { describeSource } from './sources/marketplace.ts'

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
  if (
    RESERVED_NAMES.includes(name.toLowerCase()) &&
    !isLocal(source) &&
    !addressOf(source).startsWith('github.com/anthropics/')
  )
    throw new UserError(`The name "${name}" is reserved for Anthropic's repositories. Give the marketplace another.`)
}

export function checkMarketplaceAllowed(source: MarketplaceSource, setup: Setup): void {
  const key = forbiddingKey(source, setup.settings)
  if (key) throw new UserError(`Managed settings (${key}) do not allow the marketplace ${describeSource(source)}.`)
}

export function checkChoiceAllowed(id: string, isOn: boolean, setup: Setup): void {
  if (managedValues(setup, 'enabledPlugins').some((enabled) => objectAt(enabled)[id] === !isOn))
    throw new UserError(`Managed settings (enabledPlugins) ${isOn ? 'forbid' : 'require'} the plugin ${id}.`)
}

export function checkCommandSourcesAllowed(setup: Setup): void {
  if (managedValues(setup, 'disableCommandPluginSources').includes(true))
    throw new UserError('Managed settings (disableCommandPluginSources) forbid plugins that a command fetches.')
}

function managedValues({ places }: Setup, key: string): unknown[] {
  const layers = strictly((problems) => readManagedSettings(places, problems))
  return layers.map(({ value }) => objectAt(value)[key])
}
