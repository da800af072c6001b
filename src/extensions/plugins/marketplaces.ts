// Adding, refreshing and opening marketplaces.
import { existsSync, mkdirSync, renameSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { isInside } from '../../base/paths.ts'
import { type Catalog, catalogFile, catalogLocation, readCatalog } from '../../setup/plugins/catalog.ts'
import { declaredSource, localMarketplace } from '../../setup/plugins/locate.ts'
import {
  type InstallScope,
  isLocal,
  type KnownMarketplace,
  type MarketplaceSource,
  objectAt,
  readKnownMarketplaces,
} from '../../setup/plugins/state.ts'
import { didYouMean } from '../../setup/problems.ts'
import { settingsFile } from '../../setup/project.ts'
import { readJsonPart } from '../../setup/reading/json-part.ts'
import { saveSetting } from '../../setup/settings/save.ts'
import { isWithheld } from '../../setup/trust/trust.ts'
import type { Places, Setup } from '../../setup/types.ts'
import { updateJsonFile } from '../../store/json-file.ts'
import { filesOf, type PluginContext, removeTree, strictly, withoutSecrets, withStaging } from './context.ts'
import { checkMarketplaceAllowed, checkNameNotReserved } from './policy.ts'
import { describeSource, fetchMarketplace } from './sources/marketplace.ts'

export interface Marketplace extends KnownMarketplace {
  name: string
  catalog: Catalog
}

/** Fetched the first time that the user names it, and never before. */
const OFFICIAL_MARKETPLACE = 'claude-plugins-official'
const OFFICIAL_SOURCE = { source: 'github', repo: `anthropics/${OFFICIAL_MARKETPLACE}` } as const

/** Those on this machine. One that settings declare at a remote address appears once it has been opened. */
export function knownMarketplaces(setup: Setup): Map<string, KnownMarketplace> {
  const known = strictly((problems) => readKnownMarketplaces(filesOf(setup), problems))
  for (const name of declaredNames(setup)) {
    const local = localMarketplace(declaredSource(setup.settings, name), setup.places)
    if (local && !known.has(name)) known.set(name, local)
  }
  return known
}

export function marketplaceNames(setup: Setup): string[] {
  return [...new Set([...knownMarketplaces(setup).keys(), ...declaredNames(setup)])]
}

export async function addMarketplace(
  source: MarketplaceSource,
  scope: InstallScope,
  context: PluginContext,
): Promise<Marketplace> {
  const { places } = context.setup
  if (scope === 'project' && 'url' in source && withoutSecrets(source.url) !== source.url)
    throw new UserError('Project settings are shared, and this address may hold a secret. Use --scope user or local.')
  const declare = (name: string): Promise<void> =>
    saveSetting(places, scope, ['extraKnownMarketplaces', name, 'source'], shareable(source, scope, places))
  return register(source, undefined, context, declare)
}

/** Reads a marketplace, fetching it first if it is only declared so far. */
export async function openMarketplace(name: string, context: PluginContext): Promise<Marketplace> {
  const known = strictly((problems) => readKnownMarketplaces(filesOf(context.setup), problems)).get(name)
  if (!known || !existsSync(known.installLocation)) return refreshMarketplace(name, context)
  checkMarketplaceAllowed(known.source, context.setup)
  return { ...known, name, catalog: catalogOf(known) }
}

export async function refreshMarketplace(name: string, context: PluginContext): Promise<Marketplace> {
  const { setup } = context
  const declared = declaredSource(setup.settings, name)
  const fallback = declared ?? (name === OFFICIAL_MARKETPLACE ? OFFICIAL_SOURCE : undefined)
  const source = declared?.source === 'settings' ? declared : (knownMarketplaces(setup).get(name)?.source ?? fallback)
  if (!source) throw unknownMarketplace(name, setup)
  return register(source, name, context)
}

export function unknownMarketplace(name: string, setup: Setup): UserError {
  return new UserError(
    `There is no marketplace "${name}". ${didYouMean(name, marketplaceNames(setup)) ?? howToAdd(setup)}`,
  )
}

export function howToAdd({ trust }: Setup): string {
  return `Add one with \`reins plugin marketplace add\`.${isWithheld(trust) ? ' Any that this project declares need `reins trust`.' : ''}`
}

/** For a marketplace that a teammate's machine would not know, as the project's settings do not declare it. */
export function howToShare(name: string, setup: Setup): string | undefined {
  const shared = objectAt(readJsonPart(settingsFile(setup.places, 'project'), [])?.value, 'extraKnownMarketplaces')
  const source = knownMarketplaces(setup).get(name)?.source
  if (!source || name in shared || name === OFFICIAL_MARKETPLACE) return undefined
  return `Teammates need its marketplace too. Share it with \`reins plugin marketplace add ${describeSource(source)} --scope project\`.`
}

/** Deletes only what was fetched. A marketplace in the user's own folder stays. */
export async function forgetMarketplace(name: string, setup: Setup): Promise<void> {
  const known = knownMarketplaces(setup).get(name)
  await updateJsonFile(filesOf(setup).marketplaces, () => [{ path: [name], value: undefined }])
  const isFetched = known && !isLocal(known.source) && dirname(known.installLocation) === checkoutsFolder(setup)
  if (isFetched) removeTree(known.installLocation)
}

/** The old checkout is replaced only once the new one has proved to hold a catalog. */
async function register(
  source: MarketplaceSource,
  knownAs: string | undefined,
  context: PluginContext,
  declare?: (name: string) => Promise<void>,
): Promise<Marketplace> {
  const { setup } = context
  checkMarketplaceAllowed(source, setup)
  return withStaging(setup, async (staging) => {
    const fetched = await fetchMarketplace(source, join(staging, 'new'), context)
    const catalog = catalogOf(fetched)
    const name = knownAs ?? catalog.part.value.name
    checkNameNotReserved(name, source)
    const location = checkoutFolder(name, source, setup)
    const replaced = knownMarketplaces(setup).get(name)?.source
    await declare?.(name)

    if (replaced && describeSource(replaced) !== describeSource(fetched.source))
      context.progress(`This replaces the marketplace ${name} from ${describeSource(replaced)}`)
    const isFetched = !isLocal(source)
    if (isFetched) swap(fetched.installLocation, location, join(staging, 'old'))
    const known = { ...fetched, ...(isFetched && { installLocation: location }), lastUpdated: new Date().toISOString() }
    await updateJsonFile(
      filesOf(setup).marketplaces,
      () => Object.entries(known).map(([key, value]) => ({ path: [name, key], value })),
      { mode: 0o600 },
    )
    return { ...known, name, catalog: isFetched ? catalogOf(known) : catalog }
  })
}

/** Whatever is there will be replaced, so it must not be a folder that the user keeps by hand. */
function checkoutFolder(name: string, source: MarketplaceSource, setup: Setup): string {
  const folder = join(checkoutsFolder(setup), name)
  if (dirname(folder) !== checkoutsFolder(setup)) throw new UserError(`"${name}" cannot name a marketplace.`)
  const isUsers = (known: KnownMarketplace): boolean => isLocal(known.source) && isInside(folder, known.installLocation)
  if (!isLocal(source) && [...knownMarketplaces(setup).values()].some(isUsers))
    throw new UserError(`${folder} holds a marketplace of your own. Move it, so that it is not overwritten.`)
  return folder
}

function swap(fresh: string, location: string, discarded: string): void {
  mkdirSync(dirname(location), { recursive: true })
  if (existsSync(location)) renameSync(location, discarded)
  renameSync(fresh, location)
}

function catalogOf(known: KnownMarketplace): Catalog {
  const location = catalogLocation(known)
  const origin = describeSource(known.source)
  if (!existsSync(catalogFile(location))) throw new UserError(`${origin} has no .claude-plugin/marketplace.json.`)
  return strictly((problems) => {
    const catalog = readCatalog(location, problems)
    // A scratch folder's name would mean nothing to the reader.
    if (!isLocal(known.source))
      problems.splice(0, Infinity, ...problems.map((problem) => ({ ...problem, file: origin })))
    return catalog
  }) as Catalog
}

/** A path within the project is saved relative to it, so that it holds on everyone's machine. */
function shareable(source: MarketplaceSource, scope: InstallScope, { projectRoot }: Places): MarketplaceSource {
  if (scope !== 'project' || !isLocal(source) || !isInside(projectRoot, source.path)) return source
  return { ...source, path: `./${relative(projectRoot, source.path)}` }
}

function declaredNames({ settings }: Setup): string[] {
  return Object.keys(settings.extraKnownMarketplaces ?? {}).filter((name) => declaredSource(settings, name))
}

function checkoutsFolder(setup: Setup): string {
  return join(filesOf(setup).folder, 'marketplaces')
}
