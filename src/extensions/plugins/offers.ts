// The plugins that marketplaces offer, and finding one by the name that a user typed.
import { messageOf, UserError } from '../../base/errors.ts'
import { checkEntry, entryParts, findEntry } from '../../setup/plugins/catalog.ts'
import { objectAt, splitId } from '../../setup/plugins/state.ts'
import { didYouMean } from '../../setup/problems.ts'
import { type PluginContext, strictly } from './context.ts'
import type { Offer } from './installing/stage.ts'
import { howToAdd, type Marketplace, marketplaceNames, openMarketplace, refreshMarketplace } from './marketplaces.ts'

export interface AvailablePlugin {
  id: string
  description?: string
  version?: string
  category?: string
}

export async function availablePlugins(context: PluginContext): Promise<AvailablePlugin[]> {
  return (await openAll(context)).flatMap(({ name: marketplace, catalog }) =>
    entryParts(catalog)
      .flatMap((part) => checkEntry(part, [])?.value ?? [])
      .map(({ name, description, version, category }) => ({
        id: `${name}@${marketplace}`,
        description,
        version,
        category,
      })),
  )
}

/** `reference` is `name@marketplace`, or a name that only one marketplace has. */
export async function findOffer(reference: string, context: PluginContext): Promise<Offer> {
  const { name, marketplace } = splitId(reference)
  const searched = marketplace === undefined ? await openAll(context) : [await openMarketplace(marketplace, context)]
  if (searched.length === 0)
    throw new UserError(`There is no marketplace to find "${name}" in. ${howToAdd(context.setup)}`)
  const offers = searched.flatMap((each) => offerIn(each, name) ?? [])
  if (offers.length > 1) throw new UserError(`Say which one: ${offers.map(({ id }) => id).join(' or ')}.`)
  if (offers[0]) return offers[0]
  if (marketplace === undefined) throw notOffered(name, searched)
  // The plugin may be newer than our copy of the catalog.
  return requireOffer(await refreshMarketplace(marketplace, context), name)
}

export function requireOffer(marketplace: Marketplace, name: string): Offer {
  const offer = offerIn(marketplace, name)
  if (!offer) throw notOffered(name, [marketplace])
  return offer
}

function offerIn(marketplace: Marketplace, name: string): Offer | undefined {
  const entry = strictly((problems) => findEntry(marketplace.catalog, name, problems))
  return entry && { id: `${entry.value.name}@${marketplace.name}`, marketplace, entry }
}

function notOffered(name: string, searched: readonly Marketplace[]): UserError {
  const names = searched.flatMap(({ catalog }) => entryParts(catalog).map(({ value }) => String(objectAt(value).name)))
  const fix = didYouMean(name, names) ?? 'See `reins plugin list --available`.'
  return new UserError(`There is no plugin "${name}" in ${searched.map((each) => each.name).join(', ')}. ${fix}`)
}

/** One that cannot be opened does not hide the others. */
async function openAll(context: PluginContext): Promise<Marketplace[]> {
  const opened: Marketplace[] = []
  for (const name of marketplaceNames(context.setup)) {
    try {
      opened.push(await openMarketplace(name, context))
    } catch (error) {
      if (!(error instanceof UserError)) throw error
      context.progress(`Skipping the marketplace ${name}: ${messageOf(error)}`)
    }
  }
  return opened
}
