// Holds the files that a command reads and writes to the same rules as the file tools.
import { basename, join } from 'node:path'
import { isInside, realPath } from '../../base/paths.ts'
import type { Rule } from '../../setup/types.ts'
import { approvalOfFile, describeUse, type FileUse, guardOf, guardsOf, isFolder, objectionToFile } from '../files.ts'
import { scopeOf } from '../path-pattern.ts'
import type { Policy } from '../types.ts'
import { allow, ask, byRule, insist, nameRule, strictest, type Verdict } from '../verdict.ts'
import type { Touch } from './effects.ts'
import { entriesOf, locate } from './locate.ts'
import type { Folders } from './step.ts'

/** A touch with the paths that it stands for, or without if they cannot be told. */
export type Located = Touch & { paths: string[] | undefined }

const MAX_SEARCHED = 50_000
const FREE_DEVICE = /^\/dev\/(null|stdin|stdout|stderr|zero|u?random|fd\/([012]|63))$/

export function isFreeDevice({ arg }: Pick<Touch, 'arg'>): boolean {
  return arg.known && FREE_DEVICE.test(arg.text)
}

export function locateTouch(touch: Touch, folders: Folders): Located {
  const paths = locate(touch.arg, folders)
  if (!paths || !touch.receives) return { ...touch, paths }
  const sources = touch.receives.map((source) =>
    source.text.endsWith('/.')
      ? locate({ ...source, glob: undefined }, folders)?.flatMap(childrenOf)
      : locate(source, folders),
  )
  if (!sources.every((found) => found !== undefined)) return { ...touch, paths: undefined }
  const copiesIn = (folder: string): string[] => sources.flat().map((source) => join(folder, basename(source)))
  return { ...touch, paths: paths.flatMap((path) => (isFolder(path) ? copiesIn(path) : [path])) }
}

export function objectionToTouch(touch: Located, policy: Policy): Verdict | undefined {
  const { use, paths, arg } = touch
  if (use === 'list') return undefined
  if (paths) {
    const inside = (path: string): Verdict | undefined =>
      touch.deep ? objectionInside(path, use, touch, policy) : undefined
    return strictest(paths.map((path) => objectionToFile(use, path, policy) ?? inside(path)))
  }
  const [guard] = guardsOf(use, policy)
  if (!guard || arg.source === 'mktemp') return undefined
  const subject = arg.raw ? `which file ${arg.raw} is` : 'which files the command is given'
  return insist(`It is unclear ${subject}, and ${nameRule(guard)} guards some.`, guard)
}

export function approvalOfTouch({ use, paths, arg }: Located, policy: Policy): Verdict {
  if (!paths) return ask(`It is unclear which files ${arg.raw || 'the input'} stands for, so that needs approval.`)
  const verdicts = paths.map((path) => approvalOfFile(use === 'edit' ? 'edit' : 'read', path, policy))
  return strictest(verdicts) ?? allow('It names no file.')
}

function childrenOf(folder: string): string[] {
  return entriesOf(folder).map(({ name }) => join(folder, name))
}

/** Searches a folder, nearest entries first, for one that a rule guards. */
function objectionInside(folder: string, use: FileUse, { skips }: Touch, policy: Policy): Verdict | undefined {
  const guards = guardsOf(use, policy)
  if (guards.length === 0) return undefined
  const mayHold = (path: string, rule: Rule): boolean =>
    scopeOf(rule, policy).bases.some((base) => isInside(base, path) || isInside(path, base))
  const queue = [realPath(folder)]
  let searched = 0
  for (const current of queue) {
    const relevant = guards.filter((rule) => mayHold(current, rule))
    if (!relevant[0]) continue
    if (searched > MAX_SEARCHED) {
      return insist(`${folder} is too large to check against ${nameRule(relevant[0])}.`, relevant[0])
    }
    for (const entry of entriesOf(current).filter((each) => !skips?.(each.name, each.isDirectory()))) {
      searched++
      const path = join(current, entry.name)
      if (entry.isDirectory()) queue.push(path)
      const rule = entry.isDirectory() ? undefined : guardOf(relevant, [path], policy)
      if (rule) return byRule(`${describeUse(use, path, policy)}, which the command would reach,`, rule)
    }
  }
  return undefined
}
