// From the words of a command to the files that they stand for.
import { isAbsolute, resolve } from 'node:path'
import { realPath } from '../../base/paths.ts'
import { entriesOf } from '../guarded-files.ts'
import type { Arg, Folders } from './step.ts'

const MAX_MATCHES = 10_000
/** Matching backtracks, so the stars in one name are limited. */
const MAX_STARS = 4

/** Every path that a word may name, or `undefined` if that cannot be told. */
export function locate(arg: Arg, folders: Folders): string[] | undefined {
  const starts = isAbsolute(arg.text) ? ['/'] : folders
  if (!arg.known || !starts) return undefined
  const found = starts.map((start) => (arg.glob ? expandGlob(arg.glob, start) : []))
  if (!found.every((matches) => matches !== undefined)) return undefined
  // A glob that matches nothing is passed on as it stands.
  return starts.flatMap((start, index) => (found[index]?.length ? found[index] : [arg.text]).map(from(start)))
}

/** `link/..` is the parent of the link's target, which tidying the text would hide. */
function from(folder: string): (path: string) => string {
  return (path) => {
    const climb = path.split('/').lastIndexOf('..')
    if (climb < 0) return resolve(folder, path)
    const segments = path.split('/')
    const head = segments.slice(0, climb + 1).join('/')
    return resolve(realPath(isAbsolute(path) ? head : `${folder}/${head}`), ...segments.slice(climb + 1))
  }
}

function expandGlob(glob: string, start: string): string[] | undefined {
  let paths = [start]
  for (const segment of glob.split('/').filter(Boolean)) {
    const tokens = segment.replace(/(?<!\\)\*+/g, '*').match(/\\.|./gsu) ?? []
    if (tokens.filter((token) => token === '*').length > MAX_STARS) return undefined
    paths = paths.flatMap((folder) => namesMatching(tokens, folder).map((name) => `${folder}/${name}`))
    if (paths.length > MAX_MATCHES) return undefined
  }
  return paths
}

function namesMatching(tokens: readonly string[], folder: string): string[] {
  const plain = (token: string): string => token.replace(/^\\(?=.)/s, '')
  if (!tokens.some((token) => token === '*' || token === '?')) return [tokens.map(plain).join('')]
  const pieces = tokens.map((token) => {
    if (token === '*' || token === '?') return token === '*' ? '.*' : '.'
    return plain(token).replace(/[\\^$.*+?()[\]{}|]/, '\\$&')
  })
  const pattern = new RegExp(`^${tokens[0] === '.' ? '' : '(?!\\.)'}${pieces.join('')}$`, 'su')
  return entriesOf(folder)
    .map(({ name }) => name)
    .filter((name) => pattern.test(name))
}
