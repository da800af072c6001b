// The files in which marketplaces and installs are recorded. Claude Code reads and writes the same ones.
import { join, resolve } from 'node:path'
import type { Env } from '../../base/env.ts'
import { isInside } from '../../base/paths.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import { childPart, readJsonPart } from '../reading/json-part.ts'
import type { JsonPart, Places, Problem } from '../types.ts'

/** Widest first. */
export const INSTALL_SCOPES = ['user', 'project', 'local'] as const
export type InstallScope = (typeof INSTALL_SCOPES)[number]

export interface InstallRecord {
  scope: InstallScope | 'managed'
  projectPath?: string
  installPath: string
  version: string
  installedAt: string
  lastUpdated: string
  gitCommitSha?: string
  /** What the marketplace entry declared at the time, so that start-up need not read the whole catalog. */
  entryDeclarations?: JsonObject
  /** It came along as another plugin's dependency. */
  auto?: boolean
  /** Of the installed files. Only Reins writes this and the next. */
  contentDigest?: string
  /** The folder on this machine that was copied. */
  sourceFolder?: string
}

type LocalSource = { source: 'directory' | 'file'; path: string }

export type MarketplaceSource =
  | LocalSource
  | { source: 'github'; repo: string; ref?: string; path?: string; sparsePaths?: string[] }
  | { source: 'git'; url: string; ref?: string; path?: string; sparsePaths?: string[] }
  | { source: 'url'; url: string; headers?: Record<string, string> }
  | { source: 'settings'; name: string; plugins: unknown[] }

export function isLocal(source: MarketplaceSource): source is LocalSource {
  return source.source === 'directory' || source.source === 'file'
}

export interface KnownMarketplace {
  source: MarketplaceSource
  /** A folder, or the catalog file itself. */
  installLocation: string
  lastUpdated?: string
}

export interface PluginFiles {
  folder: string
  installs: string
  marketplaces: string
  settings: string
  credentials: string
}

export function pluginFiles(places: Places, env: Env): PluginFiles {
  const folder = resolve(places.launchDir, env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(places.claudeDir, 'plugins'))
  return {
    folder,
    installs: join(folder, 'installed_plugins.json'),
    marketplaces: join(folder, 'known_marketplaces.json'),
    settings: join(places.claudeDir, 'plugins', 'settings.json'),
    credentials: join(places.claudeDir, '.credentials.json'),
  }
}

export function dataFolder(files: PluginFiles, id: string): string {
  return join(files.folder, 'data', id.replace(/[^\w-]/g, '-'))
}

export function splitId(id: string): { name: string; marketplace?: string } {
  const at = id.lastIndexOf('@')
  return at > 0 ? { name: id.slice(0, at), marketplace: id.slice(at + 1) } : { name: id }
}

export interface Install {
  id: string
  record: InstallRecord
  part: JsonPart
}

export function readInstalls(files: PluginFiles, problems: Problem[]): Install[] {
  const file = readJsonPart(files.installs, problems)
  if (!file) return []
  return Object.entries(objectAt(file.value, 'plugins')).flatMap(([id, records]) =>
    (Array.isArray(records) ? records : []).flatMap((record, index) =>
      typeof record?.installPath === 'string' ? { id, record, part: childPart(file, 'plugins', id, index) } : [],
    ),
  )
}

export function appliesHere({ projectPath }: InstallRecord, places: Places): boolean {
  return (
    typeof projectPath !== 'string' || isInside(projectPath, places.launchDir) || projectPath === places.projectRoot
  )
}

/** The narrowest install that covers this project. Failing that, another project's will do, as it has the same files. */
export function bestInstall(installs: readonly Install[], id: string, places: Places): Install | undefined {
  const rank = ({ record }: Install): number =>
    appliesHere(record, places) ? ['user', 'project', 'local', 'managed'].indexOf(record.scope) : -1
  return installs.filter((install) => install.id === id).sort((a, b) => rank(b) - rank(a))[0]
}

export function readKnownMarketplaces(files: PluginFiles, problems: Problem[]): Map<string, KnownMarketplace> {
  const entries = Object.entries(objectAt(readJsonPart(files.marketplaces, problems)?.value))
  const isUsable = (entry: [string, unknown]): entry is [string, KnownMarketplace] =>
    isObject(entry[1]) && isObject(entry[1].source) && typeof entry[1].installLocation === 'string'
  return new Map(entries.filter(isUsable))
}

/** The object under these keys, or an empty one. */
export function objectAt(value: unknown, ...keys: string[]): JsonObject {
  const found = keys.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), value)
  return isObject(found) ? found : {}
}
