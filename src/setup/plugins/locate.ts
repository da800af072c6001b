// Finds the folder and the marketplace entry of a plugin that the settings name.
import { absolutePath } from '../../base/paths.ts'
import { entriesOf, statOf } from '../reading/files.ts'
import { childPart } from '../reading/json-part.ts'
import type { Settings } from '../settings/schema.ts'
import type { JsonPart, Places, Problem } from '../types.ts'
import { type Catalog, catalogLocation, entryFolder, findEntry, readCatalog } from './catalog.ts'
import {
  bestInstall,
  type Install,
  type InstallRecord,
  isLocal,
  type KnownMarketplace,
  type MarketplaceSource,
  objectAt,
  type PluginFiles,
  readInstalls,
  readKnownMarketplaces,
  splitId,
} from './state.ts'

const UNWATCHED = ['.git', 'node_modules']

export interface Location {
  root: string
  entry?: JsonPart
}

/** Reads each state file and catalog at most once, and only when an answer depends on it. */
export class Locator {
  private readonly context: { files: PluginFiles; places: Places; settings: Settings; problems: Problem[] }
  private readonly catalogs = new Map<string, Catalog | undefined>()
  private installs?: Install[]
  private known?: Map<string, KnownMarketplace>

  constructor(context: { files: PluginFiles; places: Places; settings: Settings; problems: Problem[] }) {
    this.context = context
  }

  locate(id: string): Location | undefined {
    const { files, places, problems } = this.context
    this.installs ??= readInstalls(files, problems)
    const install = bestInstall(this.installs, id, places)
    const { name, marketplace = '' } = splitId(id)
    const isLive = !install || this.hasStaleCopy(install.record, marketplace)
    if (!isLive && install.record.entryDeclarations)
      return { root: install.record.installPath, entry: childPart(install.part, 'entryDeclarations') }
    const catalog = this.catalog(marketplace)
    const entry = catalog && findEntry(catalog, name, problems)
    const root = (isLive && catalog && entry && entryFolder(catalog, entry, problems)) || install?.record.installPath
    return root === undefined ? undefined : { root, entry }
  }

  sourceOf(id: string): MarketplaceSource | undefined {
    return this.marketplace(splitId(id).marketplace ?? '')?.source
  }

  /**
   * Edits to a marketplace in a folder apply without an update, as in Claude Code, which never looks at its copy.
   * Until the folder is edited we run our copy, which nothing can change under a running process.
   */
  private hasStaleCopy({ contentDigest, sourceFolder, lastUpdated }: InstallRecord, marketplace: string): boolean {
    if (this.marketplace(marketplace)?.source.source !== 'directory') return false
    return !contentDigest || (sourceFolder !== undefined && hasChanged(sourceFolder, Date.parse(lastUpdated)))
  }

  private marketplace(name: string): KnownMarketplace | undefined {
    const { files, places, settings, problems } = this.context
    this.known ??= readKnownMarketplaces(files, problems)
    const known = this.known.get(name)
    if (known && !isLocal(known.source)) return known
    // Each clone of a repository runs its own copy of the marketplace in it, whichever was registered.
    return localMarketplace(declaredSource(settings, name), places) ?? known
  }

  private catalog(name: string): Catalog | undefined {
    if (!this.catalogs.has(name)) {
      const known = this.marketplace(name)
      this.catalogs.set(name, known && readCatalog(catalogLocation(known), this.context.problems))
    }
    return this.catalogs.get(name)
  }
}

/** Goes by ctime, which a folder gets anew when a file in it is deleted. */
function hasChanged(folder: string, since: number): boolean {
  const isNewer = (path: string): boolean => (statOf(path)?.ctimeMs ?? 0) > since
  const entries = entriesOf(folder, []).filter(({ name }) => !UNWATCHED.includes(name))
  return (
    isNewer(folder) ||
    entries.some((entry) => (entry.isDirectory() ? hasChanged : isNewer)(`${folder}/${entry.name}`, since))
  )
}

export function declaredSource(settings: Settings, name: string): MarketplaceSource | undefined {
  const source = objectAt(settings.extraKnownMarketplaces, name, 'source')
  return typeof source.source === 'string' ? (source as MarketplaceSource) : undefined
}

/** A marketplace on this machine needs no fetching, so declaring it in settings is enough. */
export function localMarketplace(source: MarketplaceSource | undefined, places: Places): KnownMarketplace | undefined {
  if (!source || !isLocal(source) || typeof source.path !== 'string') return undefined
  const path = absolutePath(source.path, places.projectRoot, places.home)
  return { source: { source: source.source, path }, installLocation: path }
}
