// Installed copies. A copy is never changed or replaced: a running process may be using it.
import { existsSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isInside } from '../../../base/paths.ts'
import { type PluginFiles, readInstalls, splitId } from '../../../setup/plugins/state.ts'
import { entriesOf, statOf } from '../../../setup/reading/files.ts'
import { removeTree, STAGING_PREFIX, strictly } from '../context.ts'

/** Claude Code's name for the same mark, so that either program sweeps up after the other. */
const ORPHAN_MARK = '.orphaned_at'
const GRACE_MS = 14 * 24 * 60 * 60 * 1000

export interface Placement {
  path: string
  undo(): void
}

/** Moves a staged copy to `<version>`, or to `<version>-<digest>` when other files have that version. */
export function placeInCache(
  { id, root, version, digest }: { id: string; root: string; version: string; digest: string },
  files: PluginFiles,
): Placement {
  const { name, marketplace = '' } = splitId(id)
  const plain = join(files.folder, 'cache', marketplace, name, version.replace(/[^\w.+-]|^\.|^$/g, '-').slice(0, 100))
  const distinct = `${plain}-${digest.slice(0, 12)}`
  mkdirSync(dirname(plain), { recursive: true })
  const path = [plain, distinct].find((candidate) => !existsSync(candidate) && moved(root, candidate))
  if (path) return { path, undo: () => removeWithEmptyParents(path, files.folder) }
  rmSync(join(distinct, ORPHAN_MARK), { force: true })
  return { path: distinct, undo: () => {} }
}

/** Marks the copies that no install needs any more, and deletes those that were marked two weeks ago. */
export function retire(paths: readonly string[], files: PluginFiles): void {
  const cache = join(files.folder, 'cache')
  const needed = new Set(strictly((problems) => readInstalls(files, problems)).map(({ record }) => record.installPath))
  for (const path of paths)
    if (!needed.has(path) && isInside(cache, path) && existsSync(path))
      writeFileSync(join(path, ORPHAN_MARK), String(Date.now()))

  for (const copy of foldersIn(cache).flatMap(foldersIn).flatMap(foldersIn))
    if (!needed.has(copy) && isOld(join(copy, ORPHAN_MARK))) removeWithEmptyParents(copy, files.folder)
  for (const folder of foldersIn(files.folder))
    if (folder.startsWith(join(files.folder, STAGING_PREFIX)) && isOld(folder)) removeTree(folder)
}

/** False when another process got there first. */
function moved(from: string, to: string): boolean {
  try {
    renameSync(from, to)
    return true
  } catch (error) {
    if (existsSync(to)) return false
    throw error
  }
}

function foldersIn(folder: string): string[] {
  return entriesOf(folder, []).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []))
}

function isOld(path: string): boolean {
  return Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > GRACE_MS
}

function removeWithEmptyParents(path: string, top: string): void {
  removeTree(path)
  for (let parent = dirname(path); parent !== top && entriesOf(parent, []).length === 0; parent = dirname(parent))
    rmdirSync(parent)
}
