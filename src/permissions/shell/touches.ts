// Holds the files that a command reads and writes to the same rules as the file tools.
import { basename, join } from 'node:path'
import { entriesOf } from '../../setup/files.ts'
import { approvalOfFile, describeUse, type FileUse, guardsOf, isFolder, objectionToFile, waryGuard } from '../files.ts'
import { guardedUnder } from '../guarded-files.ts'
import type { Policy } from '../types.ts'
import { allow, ask, byRule, insist, nameRule, strictest, type Verdict } from '../verdict.ts'
import type { Arrival } from './arrivals.ts'
import type { Touch } from './effects.ts'
import { linksUnder, locate } from './locate.ts'
import type { Folders } from './step.ts'

/** A touch with the paths that it stands for, or without if they cannot be told. */
export type Located = Touch & { paths: string[] | undefined; arrivals?: Arrival[] }

const FREE_DEVICE = /^\/dev\/(null|stdout|stderr|zero|u?random|fd\/(1|2|63))$/

/** Standard input is not free to write, since a redirect may have made it a file. */
export function isFreeDevice({ arg, use }: Touch): boolean {
  return arg.known && (FREE_DEVICE.test(arg.text) || (use !== 'edit' && /^\/dev\/(stdin|fd\/0)$/.test(arg.text)))
}

export function locateTouch(touch: Touch, folders: Folders): Located {
  const paths = locate(touch.arg, folders)
  if (paths && touch.followsLinks) {
    const links = paths.map(linksUnder)
    return { ...touch, paths: links.every((found) => found !== undefined) ? [...paths, ...links.flat()] : undefined }
  }
  if (!paths || !touch.receives) return { ...touch, paths }
  const sources = touch.receives.map((source) => {
    const found = locate(source, folders)
    // `folder/.` gives its contents, and on macOS so does `folder/`.
    return found && /(^|\/)\.$|\/$/.test(source.text) ? [...found, ...found.flatMap(childrenOf)] : found
  })
  if (!sources.every((found) => found !== undefined)) return { ...touch, paths: undefined }
  const arrivals = paths.flatMap((path) =>
    sources.flat().map((from) => ({ from, to: isFolder(path) ? join(path, basename(from)) : path })),
  )
  return { ...touch, arrivals, paths: arrivals.length > 0 ? arrivals.map(({ to }) => to) : paths }
}

export function objectionToTouch(touch: Located, policy: Policy): Verdict | undefined {
  const { use, paths, arg } = touch
  if (use === 'list') return undefined
  if (paths) {
    const inside = (path: string): Verdict | undefined =>
      touch.deep ? objectionInside(path, use, touch, policy) : undefined
    return strictest(paths.map((path) => objectionToFile(use, path, policy) ?? inside(path)))
  }
  const guard = waryGuard(use, policy)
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
  return entriesOf(folder, []).map(({ name }) => join(folder, name))
}

function objectionInside(folder: string, use: FileUse, { skips }: Touch, policy: Policy): Verdict | undefined {
  const [found] = guardedUnder(folder, guardsOf(use, policy), policy, skips)
  if (!found) return undefined
  const { path, rule } = found
  if (!path) return insist(`${folder} is too large to check against ${nameRule(rule)}.`, rule)
  return byRule(`${describeUse(use, path, policy)}, which the command would reach,`, rule)
}
