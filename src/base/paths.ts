import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, join, resolve, sep } from 'node:path'

/** True for the folder itself too. Both paths are absolute and normalised. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

/** An absolute path from one that a person or a model wrote, which may begin with `~`. */
export function absolutePath(path: string, cwd: string, home: string): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : resolve(cwd, path)
}

/** The folder and each one above it, nearest first, ending at `top` or else at the root. */
export function ancestors(folder: string, top?: string): string[] {
  const parent = dirname(folder)
  return folder === top || parent === folder ? [folder] : [folder, ...ancestors(parent, top)]
}

/** Where a path leads once symbolic links are followed, even if its last parts do not exist yet. */
export function realPath(path: string, hopsLeft = 40): string {
  try {
    return realpathSync.native(path)
  } catch {
    const parent = dirname(path)
    if (parent === path) return path
    const folder = realPath(parent, hopsLeft)
    const dangling = hopsLeft > 0 ? linkTarget(join(folder, basename(path))) : undefined
    return dangling ? realPath(resolve(folder, dangling), hopsLeft - 1) : join(folder, basename(path))
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}
