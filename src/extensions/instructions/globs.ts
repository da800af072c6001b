import { relative } from 'node:path'
import { isInside } from '../../base/paths.ts'

type Matcher = (file: string) => boolean

const MAX_GLOB_LENGTH = 4096
/** Every file that the agent touches is tested against every waiting rule, so each list is compiled only once. */
const matchers = new WeakMap<readonly string[], Matcher>()

/**
 * As in `.gitignore`: a glob with a slash before its last part starts at `root`, any other fits at every depth, one
 * that names a folder covers what is in it, and one that begins with `!` takes files out.
 */
export async function matchesPaths(globs: readonly string[], root: string, path: string): Promise<boolean> {
  if (!isInside(root, path)) return false
  const matches = matchers.get(globs) ?? (await compile(globs))
  matchers.set(globs, matches)
  return matches(relative(root, path))
}

async function compile(globs: readonly string[]): Promise<Matcher> {
  const { default: picomatch } = await import('picomatch')
  const anyOf = (list: readonly string[]): Matcher => picomatch(list.flatMap(patternsOf), { dot: true })
  const included = globs.filter((glob) => !glob.startsWith('!'))
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  const isIncluded = included.length === 0 ? () => excluded.length > 0 : anyOf(included)
  const isExcluded = anyOf(excluded)
  return (file) => isIncluded(file) && !isExcluded(file)
}

function patternsOf(glob: string): string[] {
  const name = glob.replace(/\/(\*\*)?$/, '')
  const pattern = name.includes('/') ? name.replace(/^\.?\//, '') : `**/${name}`
  return pattern && pattern.length <= MAX_GLOB_LENGTH ? [pattern, `${pattern}/**/*`] : []
}
