// Holds the files that a command reads and writes to the same rules as the file tools.
import { basename, join } from 'node:path'
import { realPath } from '../../../base/paths.ts'
import { entriesOf, isFolder } from '../../../setup/reading/files.ts'
import { guardedUnder } from '../../paths/guarded-files.ts'
import { approvalOfFile, describeUse, type FileUse, guardsOf, objectionToFile } from '../../paths/judge.ts'
import type { Policy } from '../../types.ts'
import { allow, ask, byRule, insist, nameRule, strictest, type Verdict } from '../../verdict.ts'
import type { Touch } from '../programs/effects.ts'
import { type Folders, isFixed } from '../step.ts'
import type { Arrival } from './arrivals.ts'
import { linksUnder, locate } from './locate.ts'
import { ignoredUnder } from './repository.ts'
import { objectionToUnnamed } from './unnamed.ts'

/** A touch with the paths that it stands for, or without if they cannot be told. */
export type Located = Touch & { paths: string[] | undefined; arrivals?: Arrival[] }

const MAX_IGNORED = 200
const HARMLESS_DEVICE = /^\/dev\/(null|stdout|stderr|zero|u?random|fd\/(1|2|63))$/

/** Writing to standard input is not harmless, since a redirect may have made it a file. */
export function isHarmlessDevice({ arg, use }: Touch): boolean {
  return arg.known && (HARMLESS_DEVICE.test(arg.text) || (use !== 'edit' && /^\/dev\/(stdin|fd\/0)$/.test(arg.text)))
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

export async function objectionToTouch(touch: Located, policy: Policy): Promise<Verdict | undefined> {
  const { use, paths, arg, deep } = touch
  // Names are not secret, but a command that is aimed at a guarded file is refused all the same.
  if (use === 'list' && !(paths && isFixed(arg) && arg.text !== '.')) return undefined
  const fileUse = use === 'edit' ? use : 'read'
  if (!paths) return objectionToUnnamed(touch, fileUse, policy)
  const verdicts = []
  for (const path of paths) {
    verdicts.push(
      objectionToFile(fileUse, path, policy) ??
        (deep ? await objectionInside(path, fileUse, touch, policy) : undefined),
    )
  }
  return strictest(verdicts)
}

export function approvalOfTouch({ use, paths, arg }: Located, policy: Policy): Verdict {
  if (!paths) return ask(`It is unclear which files ${arg.raw || 'the input'} stands for, so that needs approval.`)
  const verdicts = paths.map((path) => approvalOfFile(use === 'edit' ? 'edit' : 'read', path, policy))
  return strictest(verdicts) ?? allow('It names no file.')
}

function childrenOf(folder: string): string[] {
  return entriesOf(folder, []).map(({ name }) => join(folder, name))
}

async function objectionInside(
  folder: string,
  use: FileUse,
  touch: Touch,
  policy: Policy,
): Promise<Verdict | undefined> {
  const found = []
  for (const each of guardedUnder(folder, guardsOf(use, policy), policy, touch.skips)) {
    if (found.push(each) > (touch.obeysGitignore ? MAX_IGNORED : 0)) break
  }
  const paths = found.flatMap(({ path }) => path ?? [])
  const mayPassOver = touch.obeysGitignore && paths.length > 0 && paths.length <= MAX_IGNORED
  const ignored = mayPassOver ? await ignoredUnder(realPath(folder), paths, policy) : []
  const { path, rule } = found.find((each) => !ignored.includes(each.path ?? '/')) ?? {}
  if (!rule) return undefined
  if (!path) return insist(`${folder} is too large to check against ${nameRule(rule)}.`, rule)
  const verdict = byRule(`${describeUse(use, path, policy)}, which the command would reach,`, rule)
  return touch.skips
    ? { ...verdict, reason: `${verdict.reason} Exclude it, or use the Grep tool, which does.` }
    : verdict
}
