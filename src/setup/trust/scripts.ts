// The scripts that trust covers, besides the entries that name them.
import { readFileSync, type Stats } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { isUsersFolder, projectFolders } from '../project.ts'
import { entriesOf, statOf } from '../reading/files.ts'
import { valuePart } from '../reading/json-part.ts'
import type { Grant } from '../reading/reader.ts'
import { versionOf } from '../stamps.ts'
import type { Setup } from '../types.ts'
import { digestOf, itemOf } from './trust.ts'

export const SCRIPT_NAME = /\.(sh|bash|py|[cm]?[jt]s|rb|pl|php)$/
/** What hooks write or install beside themselves. If trust covered these, every run would invalidate it. */
const BY_PRODUCTS = /^(node_modules|__pycache__|\.venv|\.git|\.DS_Store|.*\.log|.*\.jsonl)$/

/** The files in `.claude/hooks/`, and in the `hooks/` and `bin/` of plugins that live in the project. */
export function scriptsOf({ places, plugins }: Omit<Setup, 'trust'>, grants: readonly Grant[]): Grant[] {
  const claudeFolders = projectFolders(places).map((folder) => join(folder, '.claude'))
  const ownPlugins = plugins.filter(({ root }) => grants.some(({ part }) => part.file === root))
  return [
    ...claudeFolders.filter((folder) => !isUsersFolder(folder, places)).map((folder) => join(folder, 'hooks')),
    ...ownPlugins.flatMap(({ root }) => [join(root, 'hooks'), join(root, 'bin')]),
  ].flatMap((folder) => scriptGrants(folder, places.projectRoot))
}

/** A file that `command` may run, and that no longer holds what the user trusted. */
export function changedScript({ trust, places }: Setup, command: string): string | undefined {
  return trust.items.find((item) => {
    const { file, version } = item
    if (!version || !(SCRIPT_NAME.test(file) || command.includes(basename(file)))) return false
    const stats = statOf(file)
    if (!stats || versionOf(stats) === version) return false
    return itemOf(scriptGrant(file, stats, places.projectRoot), false).digest !== item.digest
  })?.file
}

function scriptGrants(path: string, base: string, visited = new Set<string>()): Grant[] {
  const stats = statOf(path)
  if (!stats || visited.has(`${stats.dev}:${stats.ino}`)) return []
  if (stats.isFile()) return [scriptGrant(path, stats, base)]
  visited.add(`${stats.dev}:${stats.ino}`)
  return entriesOf(path, [])
    .filter(({ name }) => !BY_PRODUCTS.test(name))
    .flatMap(({ name }) => scriptGrants(join(path, name), base, visited))
}

function scriptGrant(file: string, stats: Stats, base: string): Grant {
  const content = stats.isFile() ? fileDigest(file) : undefined
  return { summary: `file ${relative(base, file)}`, content, version: versionOf(stats), part: valuePart({}, file) }
}

function fileDigest(file: string): string {
  try {
    return digestOf(readFileSync(file))
  } catch {
    return 'unreadable'
  }
}
