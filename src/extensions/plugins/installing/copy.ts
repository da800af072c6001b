// Copies a plugin into a folder that stands alone.
import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { isInside, realPath } from '../../../base/paths.ts'
import { SizeBudget } from '../../../setup/plugins/size-budget.ts'
import { statOf } from '../../../setup/reading/files.ts'

/** Version control, and the marks that the cache itself leaves. */
const LEFT_OUT = ['.git', '.in_use', '.orphaned_at']

/**
 * A link within the plugin stays a link, one to elsewhere in `boundary` is replaced by its target,
 * and any other is dropped. Returns a digest of the names, run bits and contents that were copied.
 */
export function copyPlugin(from: string, boundary: string, to: string, onDropped: (name: string) => void): string {
  const [root, outer, destination] = [from, boundary, to].map((path) => realPath(path)) as [string, string, string]
  const hash = createHash('sha256')
  const budget = new SizeBudget()

  function copy(path: string, name: string, parents: string[]): void {
    const stats = lstatSync(path)
    budget.spend(stats.isFile() ? stats.size : 0)
    if (stats.isSymbolicLink()) copyLink(realPath(path), name, parents)
    else if (stats.isFile()) copyFile(path, name, stats.mode & 0o100 ? 0o755 : 0o644)
    else if (stats.isDirectory() && path !== destination) copyFolder(path, name, parents)
  }

  function copyFolder(path: string, name: string, parents: string[]): void {
    mkdirSync(join(to, name), { recursive: true })
    for (const child of readdirSync(path).sort())
      if (!LEFT_OUT.includes(child)) copy(join(path, child), join(name, child), [...parents, path])
  }

  function copyFile(path: string, name: string, mode: number): void {
    const bytes = readFileSync(path)
    hash.update(`${name}\0${mode}\0${bytes.length}\0`).update(bytes)
    writeFileSync(join(to, name), bytes, { mode })
  }

  function copyLink(target: string, name: string, parents: string[]): void {
    if (!statOf(target) || !isInside(outer, target)) onDropped(name)
    else if (isInside(root, target)) {
      const link = relative(dirname(join(root, name)), target) || '.'
      hash.update(`${name}\0link\0${link}\0`)
      symlinkSync(link, join(to, name))
    } else if (parents.some((parent) => isInside(target, parent))) onDropped(name)
    else copy(target, name, parents)
  }

  copyFolder(root, '', [])
  return hash.digest('hex')
}
