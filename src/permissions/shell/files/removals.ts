// Removals that no rule or mode approves: a slip there loses more than the task could be worth.
import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isInside, realPath } from '../../../base/paths.ts'
import { workingFolders } from '../../paths/judge.ts'
import type { Policy } from '../../types.ts'
import { type Arg, type Folders, literal } from '../step.ts'
import { locate } from './locate.ts'

const EVERYTHING = /(^|\/)\.?[*?]+\/*$/

export function isCriticalRemoval(target: Arg, folders: Folders, policy: Policy): boolean {
  const { search } = target
  const foundStarts = search?.starts.filter((start) => search.keeps(basename(start), false)) ?? []
  if (foundStarts.some((start) => isCriticalRemoval(literal(start), folders, policy))) return true
  const vital = [policy.places.home, policy.places.launchDir, ...workingFolders(policy)].flatMap((folder) => [
    folder,
    realPath(folder),
  ])
  const emptiesFolder = target.glob !== undefined && EVERYTHING.test(target.text)
  const named = emptiesFolder ? { ...literal(target.text.replace(EVERYTHING, '$1.')), known: target.known } : target
  const paths = locate(named, folders)
  if (!paths && search) return vital.some((folder) => folder.split('/').some((name) => search.keeps(name, false)))
  if (!paths) return target.source !== 'mktemp' && target.source !== 'input' && couldBeVital(target, vital)
  // Removing a link leaves its target alone, unless the path goes on through it.
  const followsLink = /\/\.?$/.test(named.text)
  return paths
    .flatMap((path) => [path, followsLink ? realPath(path) : join(realPath(dirname(path)), basename(path))])
    .some(
      (path) =>
        dirname(path) === '/' ||
        vital.some((folder) => holds(path, folder)) ||
        (!emptiesFolder && holds(path, policy.cwd)),
    )
}

/** In any letter case, since macOS does not tell them apart. */
function holds(path: string, folder: string): boolean {
  return isInside(path.toLowerCase(), folder.toLowerCase())
}

/** Whatever `$DIR` holds, `$DIR/build` is vital only if a vital folder has that name. */
function couldBeVital({ text, glob, known }: Arg, vital: readonly string[]): boolean {
  const name = (known ? /(?:^|\/)([\w.@+-]+)\/?$/ : /\/([\w.@+-]+)\/?$/).exec(text)?.[1]
  if (known && glob && !EVERYTHING.test(text)) return false
  if (!name || /^\.+$/.test(name)) return true
  return existsSync(`/${name}`) || vital.some((folder) => folder.split('/').includes(name))
}
