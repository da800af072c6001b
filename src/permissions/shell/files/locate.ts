// From the words of a command to the files that they stand for.
import { basename, isAbsolute, join, resolve } from 'node:path'
import { realPath } from '../../../base/paths.ts'
import { entriesOf, isFolder } from '../../../setup/reading/files.ts'
import { MAX_PATH_LENGTH } from '../../paths/judge.ts'
import { type Arg, type Folders, isOneWord, type Search } from '../step.ts'

const MAX_MATCHES = 5000
const MAX_SEARCHED = 100_000
/** Matching backtracks, so the stars in one name are limited. */
const MAX_STARS = 4
/** These lead to a different place in each process, so we cannot look them up for the shell. */
const PER_PROCESS = /\/proc\/+(\.\/+)*(thread-)?self\/+(cwd|fd|root|task)|\/dev\/+fd\b/

/** Every path that a word may name, or `undefined` if that cannot be told. */
export function locate(arg: Arg, folders: Folders): string[] | undefined {
  const starts = isAbsolute(arg.text) ? ['/'] : folders
  if (!arg.known || !starts || arg.text.length > MAX_PATH_LENGTH) return undefined
  const paths: string[] = []
  for (const start of starts) {
    const names = namesOf(arg, start)
    if (!names || names.some((name) => PER_PROCESS.test(`${start}/${name}`))) return undefined
    paths.push(...names.map((name) => pathOf(name, start)))
  }
  return paths
}

/** The links that a program would meet in a folder if it followed them all, or `undefined` if there is too much. */
export function linksUnder(start: string): string[] | undefined {
  const links: string[] = []
  const folders = new Set([realPath(start)])
  let searched = 0
  for (const folder of folders) {
    for (const entry of entriesOf(folder, [])) {
      const path = join(folder, entry.name)
      if (entry.isSymbolicLink()) links.push(path)
      if (!entry.isFile()) folders.add(entry.isDirectory() ? path : realPath(path))
      if (++searched > MAX_SEARCHED || links.length > MAX_MATCHES) return undefined
    }
  }
  return links
}

/** xargs, and the shell at an unquoted variable, would break such a name into others, or pass it as a flag. */
export function mayBeMisread(name: string): boolean {
  return /[\s'"\\*?]|^-/.test(name)
}

function namesOf(arg: Arg, folder: string): string[] | undefined {
  if (!arg.glob && !arg.search) return [arg.text]
  const names = arg.search ? runSearch(arg.search, folder) : expandGlob(arg.glob ?? '', folder)
  const isSplit = arg.source === 'input' || (arg.source === 'loop' && !isOneWord(arg))
  if (isSplit && names?.some(mayBeMisread)) return undefined
  // A glob that matches nothing is passed on as it stands.
  return arg.glob && names?.length === 0 ? [arg.text] : names
}

/** `link/..` is the parent of the link's target, which tidying the text would hide. */
function pathOf(name: string, folder: string): string {
  const segments = name.split('/')
  const climb = segments.lastIndexOf('..')
  if (climb < 0) return resolve(folder, name)
  return resolve(realPath(untidied(segments.slice(0, climb + 1).join('/'), folder)), ...segments.slice(climb + 1))
}

function untidied(name: string, folder: string): string {
  return isAbsolute(name) ? name : `${folder}/${name}`
}

function runSearch({ starts, enters, keeps }: Search, cwd: string): string[] | undefined {
  const found = starts.filter((start) => keeps(basename(start), !isFolder(untidied(start, cwd))))
  const queue = starts.map((start) => start.replace(/\/$/, ''))
  let searched = 0
  for (const folder of queue) {
    for (const entry of enters(folder) ? entriesOf(untidied(`${folder}/`, cwd), []) : []) {
      if (entry.isDirectory()) queue.push(`${folder}/${entry.name}`)
      if (keeps(entry.name, entry.isFile())) found.push(`${folder}/${entry.name}`)
      if (++searched > MAX_SEARCHED || found.length > MAX_MATCHES) return undefined
    }
  }
  return found
}

function expandGlob(glob: string, cwd: string): string[] | undefined {
  let names = [isAbsolute(glob) ? '' : '.']
  for (const segment of glob.split('/').filter(Boolean)) {
    const tokens = segment.replace(/(?<!\\)\*+/g, '*').match(/\\.|./gsu) ?? []
    if (tokens.filter((token) => token === '*').length > MAX_STARS) return undefined
    names = names.flatMap((name) => matching(tokens, untidied(`${name}/`, cwd)).map((entry) => `${name}/${entry}`))
    if (names.length > MAX_MATCHES) return undefined
  }
  return names
}

function matching(tokens: readonly string[], folder: string): string[] {
  const plain = (token: string): string => token.replace(/^\\(?=.)/s, '')
  if (!tokens.some((token) => token === '*' || token === '?')) return [tokens.map(plain).join('')]
  const pieces = tokens.map((token) => {
    if (token === '*' || token === '?') return token === '*' ? '.*' : '.'
    return plain(token).replace(/[\\^$.*+?()[\]{}|]/, '\\$&')
  })
  const pattern = new RegExp(`^${tokens[0] === '.' ? '' : '(?!\\.)'}${pieces.join('')}$`, 'su')
  return entriesOf(folder, [])
    .map(({ name }) => name)
    .filter((name) => pattern.test(name))
}
