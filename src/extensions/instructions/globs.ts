import { relative } from 'node:path'
import { isInside } from '../../base/paths.ts'

const MAX_GLOB_LENGTH = 4096

/**
 * As in `.gitignore`: a glob with a slash before its last part starts at `root`, any other fits at every depth, one
 * that names a folder covers what is in it, and one that begins with `!` takes files out.
 */
export async function matchesPaths(globs: readonly string[], root: string, path: string): Promise<boolean> {
  if (!isInside(root, path)) return false
  const { default: picomatch } = await import('picomatch')
  const file = relative(root, path)
  const fits = (glob: string): boolean => {
    const name = glob.replace(/\/(\*\*)?$/, '')
    const pattern = name.includes('/') ? name.replace(/^\.?\//, '') : `**/${name}`
    if (!pattern || pattern.length > MAX_GLOB_LENGTH) return false
    return picomatch([pattern, `${pattern}/**/*`], { dot: true })(file)
  }
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  const included = globs.filter((glob) => !glob.startsWith('!'))
  return (included.length === 0 ? excluded.length > 0 : included.some(fits)) && !excluded.some(fits)
}
