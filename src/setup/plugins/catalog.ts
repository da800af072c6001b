// A marketplace's list of plugins.
import { basename, dirname, join, resolve } from 'node:path'
import { isInside, realPath } from '../../base/paths.ts'
import type { Infer } from '../../base/schema.ts'
import { statOf } from '../reading/files.ts'
import { childPart } from '../reading/json-part.ts'
import type { JsonPart, Problem } from '../types.ts'
import { type Checked, checked, MANIFEST_SCHEMA, NAME_SCHEMA, readChecked, report } from './manifest.ts'
import { type KnownMarketplace, objectAt } from './state.ts'

const text = { type: 'string' } as const

/** Entries are checked one at a time, when they are used, so a bad one does not spoil the rest. */
const CATALOG_SCHEMA = {
  type: 'object',
  properties: {
    name: NAME_SCHEMA,
    description: text,
    metadata: { type: 'object', properties: { pluginRoot: text, description: text } },
    plugins: { type: 'array' },
    allowCrossMarketplaceDependenciesOn: { type: 'array', items: text },
    renames: { type: 'object', additionalProperties: { type: ['string', 'null'] } },
  },
  required: ['name', 'plugins'],
} as const

const ENTRY_SCHEMA = {
  type: 'object',
  properties: {
    ...MANIFEST_SCHEMA.properties,
    source: { type: ['string', 'object'] },
    strict: { type: 'boolean' },
    category: text,
  },
  required: ['name', 'source'],
} as const

export type Entry = Infer<typeof ENTRY_SCHEMA>

export interface Catalog {
  part: Checked<Infer<typeof CATALOG_SCHEMA>>
  /** Where relative sources start. */
  root: string
}

/** A git source may say where in the repository its catalog is. */
export function catalogLocation({ source, installLocation }: KnownMarketplace): string {
  const isGit = source.source === 'git' || source.source === 'github'
  return isGit && typeof source.path === 'string' ? join(installLocation, source.path) : installLocation
}

export function catalogFile(location: string): string {
  const isFile = statOf(location)?.isFile()
  return isFile ? location : join(location, '.claude-plugin', 'marketplace.json')
}

/** `location` is a marketplace's folder or its catalog file. */
export function readCatalog(location: string, problems: Problem[]): Catalog | undefined {
  const file = catalogFile(location)
  const part = readChecked<Catalog['part']['value']>(file, CATALOG_SCHEMA, problems)
  const folder = dirname(file)
  return part && { part, root: basename(folder) === '.claude-plugin' ? dirname(folder) : folder }
}

export function entryParts({ part }: Catalog): JsonPart[] {
  return part.value.plugins.map((_, index) => childPart(part, 'plugins', index))
}

export function checkEntry(part: JsonPart, problems: Problem[]): Checked<Entry> | undefined {
  return checked<Entry>(part, ENTRY_SCHEMA, problems)
}

/** Follows the catalog's `renames`. */
export function findEntry(catalog: Catalog, name: string, problems: Problem[]): Checked<Entry> | undefined {
  const { plugins, renames } = catalog.part.value
  const tried = new Set<string>()
  for (let next: string | null | undefined = name; next && !tried.has(next); next = renames?.[next]) {
    const index = plugins.findIndex((entry) => objectAt(entry).name === next)
    if (index >= 0) return checkEntry(childPart(catalog.part, 'plugins', index), problems)
    tried.add(next)
  }
  return undefined
}

/** The folder of an entry whose source is a path, which must lie within the marketplace. */
export function entryFolder(catalog: Catalog, entry: Checked<Entry>, problems: Problem[]): string | undefined {
  const { source } = entry.value
  if (typeof source !== 'string') return undefined
  const base = source.includes('/') || source === '.' ? '' : (catalog.part.value.metadata?.pluginRoot ?? '')
  const folder = resolve(catalog.root, base, source)
  const fault = pathFault(catalog.root, folder, 'marketplace')
  if (!fault) return folder
  report(problems, 'error', entry, ['source'], `The source "${source}" ${fault}.`)
  return undefined
}

/** Why a declared path cannot be used, if it cannot. Links count by where they lead. */
export function pathFault(root: string, path: string, owner: string): string | undefined {
  if (path.includes('\0') || !isInside(realPath(root), realPath(path))) return `leads outside the ${owner}'s folder`
  return statOf(path) ? undefined : 'does not exist'
}
