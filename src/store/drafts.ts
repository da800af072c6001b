// New content is written to a draft and then renamed into place. A killed process must not litter with them.
import { readdirSync, renameSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { codeOf } from '../base/errors.ts'
import { attempt } from './attempt.ts'

const DRAFT_NAME = /^\.reins-(\d+)-[a-z0-9]+\.tmp$/

export function newDraftPath(folder: string): string {
  return join(folder, `.reins-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`)
}

/** Returns where the draft now is. It stays put if `folder` is on another file system. */
export function moveDraft(draft: string, folder: string): string {
  const moved = join(folder, basename(draft))
  return attempt(() => renameSync(draft, moved) ?? moved) ?? draft
}

export function removeAbandonedDrafts(folder: string): void {
  for (const name of attempt(() => readdirSync(folder)) ?? []) {
    const pid = Number(DRAFT_NAME.exec(name)?.[1])
    if (pid && hasEnded(pid)) attempt(() => rmSync(join(folder, name)))
  }
}

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
