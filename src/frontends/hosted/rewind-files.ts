import { resolve } from 'node:path'
import type { Session } from '../../engine/session/session.ts'
import { isUndoOn } from '../../engine/undo.ts'
import { coveredFolder } from '../../store/checkpoints/checkpoints.ts'
import { describePlan } from '../../store/checkpoints/plan.ts'
import type { RewindFilesResult } from '../sdk/types/query.ts'

/** Undoes the changes of this prompt's turn and of all later ones. The conversation stays. */
export async function rewindFiles(session: Session, promptId: string, isDryRun = false): Promise<RewindFilesResult> {
  const { main, worktree, setup } = session.runtime
  if (!isUndoOn(main)) return { canRewind: false, error: 'Checkpoints are turned off.' }
  if (session.isBusy) return { canRewind: false, error: 'A turn is running. Wait for its result, or interrupt it.' }
  const checkpoints = await session.checkpoints()
  const ids = main.history.items.map(({ uuid }) => uuid)
  const isKnown = ids.includes(promptId)
  // A turn that changed nothing has no checkpoint, and a compacted prompt has a checkpoint but is not in the history.
  const since = new Set(isKnown ? ids.slice(ids.indexOf(promptId)) : [promptId])
  const first = (await checkpoints.list()).find(({ id }) => since.has(id))
  if (!first && !isKnown) return { canRewind: false, error: `There is no prompt ${promptId} in this conversation.` }
  if (!first) return { canRewind: true, filesChanged: [] }

  const plan = await checkpoints.planRestore(first.id)
  const done = isDryRun ? plan : await checkpoints.restore(plan)
  if (!isDryRun) main.inbox.add({ text: `The user undid your changes to these files:\n${describePlan(done)}` })
  const absolute = (path: string): string => resolve(worktree?.path ?? coveredFolder(setup.places), path)
  return {
    canRewind: true,
    filesChanged: done.changes.map(({ path }) => absolute(path)),
    conflicts: done.conflicts.map(({ path, reason }) => ({ path: absolute(path), reason })),
  }
}
