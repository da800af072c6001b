// Searches a folder for the files that deny and ask rules cover.
import { join } from 'node:path'
import { isInside, realPath } from '../../base/paths.ts'
import { entriesOf } from '../../setup/reading/files.ts'
import type { Rule } from '../../setup/types.ts'
import type { Policy } from '../types.ts'
import { guardOf } from './judge.ts'
import { scopeOf } from './pattern.ts'

export type Skips = (name: string, isFolder: boolean) => boolean

const MAX_SEARCHED = 100_000

/** The files under a folder that the rules match, nearest first. A result with no path means the search gave up. */
export function* guardedUnder(
  folder: string,
  guards: readonly Rule[],
  policy: Policy,
  skips?: Skips,
): Generator<{ rule: Rule; path?: string }> {
  const mayHold = (path: string, rule: Rule): boolean =>
    scopeOf(rule, policy).bases.some((base) => isInside(base, path) || isInside(path, base))
  const queue = guards.length > 0 ? [realPath(folder)] : []
  let searched = 0
  for (const current of queue) {
    const relevant = guards.filter((rule) => mayHold(current, rule))
    if (!relevant[0]) continue
    if (searched > MAX_SEARCHED) return yield { rule: relevant[0] }
    for (const entry of entriesOf(current, [])) {
      if (skips?.(entry.name, entry.isDirectory())) continue
      searched++
      const path = join(current, entry.name)
      if (entry.isDirectory()) queue.push(path)
      const rule = entry.isDirectory() ? undefined : guardOf(relevant, [path], policy)
      if (rule) yield { rule, path }
    }
  }
}

/** Folders that are too large to look through for every command, and that hold nothing of the user's own. */
export function isBulky(name: string): boolean {
  return name === 'node_modules' || name === '.git'
}
