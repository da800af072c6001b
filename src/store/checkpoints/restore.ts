// Carries out a plan. Each file is checked once more, since time has passed since the preview.
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { messageOf } from '../../base/errors.ts'
import { attempt } from '../attempt.ts'
import { replaceFile } from '../replace-file.ts'
import { CHANGED_SINCE, type PlannedChange, type RestorePlan } from './plan.ts'
import { blobId, type Store } from './store.ts'
import { isReachedDirectly, isSame, LINK_MODE, look, versionAt } from './versions.ts'
import { FILE_CLOCK_LAG_MS } from './waits.ts'

/** Returns the plan as it turned out. */
export function carryOut(store: Store, plan: RestorePlan): Promise<RestorePlan> {
  return store.withDraft(async (blobs) => {
    await checkOutBlobs(store, plan.changes, blobs)
    const failed = new Map<string, string>()
    // Deletions go first: they may clear the way, where a file has become a folder or a link.
    for (const change of plan.changes.toSorted((a, b) => Number(!!a.to) - Number(!!b.to))) {
      try {
        apply(change, resolve(store.root, change.path), blobs)
        if (!change.to) removeNewFolders(dirname(resolve(store.root, change.path)), plan.since)
      } catch (error) {
        failed.set(change.path, messageOf(error))
      }
    }
    return {
      ...plan,
      changes: plan.changes.filter(({ path }) => !failed.has(path)),
      conflicts: [...plan.conflicts, ...[...failed].map(([path, reason]) => ({ path, reason }))],
    }
  })
}

/** Writes each blob that is needed into `folder`, named by its id, before any of the user's files is touched. */
function checkOutBlobs(store: Store, changes: readonly PlannedChange[], folder: string): Promise<void> {
  mkdirSync(folder)
  const ids = [...new Set(changes.flatMap(({ to }) => to?.id ?? []))].sort()
  return store.withDraft(async (index) => {
    await store.setEntries(
      index,
      ids.map((id) => ({ name: id, id })),
    )
    if (ids.length > 0) await store.git(['checkout-index', '--all'], { index, workTree: folder })
  })
}

function apply({ from, to }: PlannedChange, path: string, blobs: string): void {
  if (!isReachedDirectly(path)) throw new Error('a folder above it is now a symbolic link')
  if (!isSame(versionAt(path, blobId), from)) throw new Error(CHANGED_SINCE)
  if (look(path)?.isDirectory()) removeEmptyTree(path)
  if (!to || to.mode === LINK_MODE || from?.mode === LINK_MODE) rmSync(path, { force: true })
  if (!to) return
  const bytes = readFileSync(join(blobs, to.id))
  if (to.mode === LINK_MODE) {
    mkdirSync(dirname(path), { recursive: true })
    symlinkSync(bytes, path)
    return
  }
  // The file may be read-only, now or afterwards.
  if (look(path)) attempt(() => chmodSync(path, to.mode | 0o200))
  replaceFile(path, bytes, to.mode, blobs)
  if (look(path)?.mode !== to.mode) chmodSync(path, to.mode)
}

function removeEmptyTree(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isDirectory()) throw new Error('a folder with other files has taken its place')
    removeEmptyTree(join(folder, entry.name))
  }
  rmdirSync(folder)
}

/** Removes an emptied folder if the turn made it. Snapshots do not record folders, so its age has to tell. */
function removeNewFolders(folder: string, since: number): void {
  const isNew = (look(folder)?.birthtimeMs ?? 0) >= since - FILE_CLOCK_LAG_MS
  if (isNew && attempt(() => rmdirSync(folder) ?? true)) removeNewFolders(dirname(folder), since)
}
