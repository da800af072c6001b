// Works out what undoing some turns would do. A file is put back only if it is still as the turn left it.
import { UserError } from '../../base/errors.ts'
import { count, printable } from '../../base/text.ts'
import { changesOf } from './changes.ts'
import { blobId, type Store } from './store.ts'
import { isRunning, type TurnRecord } from './turns.ts'
import { isSame, type Version, versionAt } from './versions.ts'

export interface PlannedChange {
  /** Relative to the folder, or absolute if it is outside. */
  path: string
  action: 'restore' | 'delete' | 'recreate'
  from: Version
  to: Version
}

export interface RestorePlan {
  /** The label and start of the oldest turn undone. */
  label: string
  since: number
  changes: PlannedChange[]
  /** Files that are left as they are. */
  conflicts: { path: string; reason: string }[]
  notes: string[]
}

export const CHANGED_SINCE = 'it has changed since the turn'
const MAX_LISTED = 50

/** `turns` are oldest first. */
export async function planUndo(store: Store, turns: readonly TurnRecord[]): Promise<RestorePlan> {
  const [oldest] = turns
  if (!oldest) throw new UserError('There is no checkpoint for that turn.')
  if (turns.some((turn) => isRunning(store, turn))) throw new UserError('That turn is still running. Stop it first.')
  const files = new Map<string, { from: Version | undefined; to: Version | undefined }>()
  const conflicts = new Map<string, string>()
  const notes = new Set<string>()
  for (const turn of turns.toReversed()) {
    const { changes, unsaved } = await changesOf(store, turn)
    for (const { path, before, after } of changes) {
      const file = files.get(path) ?? presentState(path)
      files.set(path, file)
      if (conflicts.get(path) === CHANGED_SINCE || isSame(file.to, before)) continue
      if (after === undefined) conflicts.set(path, 'someone else may have written it last')
      else if (!isSame(file.to, after)) conflicts.set(path, CHANGED_SINCE)
      else {
        file.to = before
        // Turns of several processes can overlap, so what a later turn took for someone else's may be this one's.
        conflicts.delete(path)
      }
    }
    for (const note of notesOn(store, turn, unsaved)) notes.add(note)
  }
  const changes = [...files].flatMap(([path, { from, to }]): PlannedChange[] =>
    from === undefined || to === undefined || isSame(from, to)
      ? []
      : [{ path: store.nameOf(path), action: !to ? 'delete' : from ? 'restore' : 'recreate', from, to }],
  )
  return {
    label: oldest.label,
    since: oldest.startedAt,
    changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)),
    conflicts: [...conflicts].map(([path, reason]) => ({ path: store.nameOf(path), reason })),
    notes: [...notes],
  }
}

function notesOn(store: Store, { files, ended }: TurnRecord, unsaved: readonly string[]): string[] {
  const shared = Object.keys(files).filter((path) => files[path]?.isShared)
  return [
    ...unsaved.map((path) => `${store.nameOf(path)} was too large to save, so undo leaves it as it is.`),
    ...shared.map(
      (path) => `Someone else saved ${store.nameOf(path)} during the turn. Undo goes only as far as that save.`,
    ),
    ...(ended ? [] : ['The turn was cut off. Its changes are told from later ones by their times.']),
  ]
}

function presentState(path: string): { from: Version | undefined; to: Version | undefined } {
  const version = versionAt(path, blobId)
  return { from: version, to: version }
}

export function describePlan({ changes, conflicts, notes }: RestorePlan): string {
  const lines = [
    ...listed(changes.map(({ action, path }) => `  ${action.padEnd(8)}  ${path}`)),
    ...listed(conflicts.map(({ path, reason }) => `  conflict  ${path}: ${reason}, so it is kept`)),
    ...listed(notes),
  ]
  return printable(lines.join('\n')) || 'No file would change.'
}

function listed(lines: readonly string[]): readonly string[] {
  if (lines.length <= MAX_LISTED) return lines
  return [...lines.slice(0, MAX_LISTED), `  and ${count(lines.length - MAX_LISTED, 'other')}`]
}
