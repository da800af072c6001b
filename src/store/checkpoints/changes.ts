// What one turn did to which files.
import { join } from 'node:path'
import { FACTS_FILE, Facts } from './facts.ts'
import { takeSnapshot } from './snapshot.ts'
import { itemsOf, type Store } from './store.ts'
import { HEARTBEAT_MS, isRunning, lastAliveAt, type TurnRecord } from './turns.ts'
import { isSame, look, type Version, versionAt } from './versions.ts'
import { isDuring } from './waits.ts'

export interface FileChange {
  path: string
  before: Version
  /** `undefined` if we cannot know what the turn left there. */
  after: Version | undefined
}

export interface TurnChanges {
  changes: FileChange[]
  /** Files and folders that were too large to save, and that the turn changed or removed as far as we can tell. */
  unsaved: string[]
}

const RAW_DIFF = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0/g

export async function changesOf(store: Store, turn: TurnRecord): Promise<TurnChanges> {
  const whole = turn.before
    ? await betweenSnapshots(store, turn.before, turn.after ?? (await takeSnapshot(store)).tree, turn.startedAt)
    : { changes: [], unsaved: [] }
  const singles = Object.entries(turn.files).map(([path, { before, after }]) => ({
    path,
    before,
    after: turn.ended ? after : versionAt(path, (bytes) => store.saveBlob(bytes)),
  }))
  const changes = [...whole.changes.filter(({ path }) => !turn.files[path]), ...singles].filter(
    ({ before, after }) => !isSame(before, after),
  )
  const unsaved = whole.unsaved.filter((path) => !turn.files[path])
  const isForeign = foreignTest(store, turn)
  return {
    changes: changes.map((change) =>
      change.after && isForeign(change.path) ? { ...change, after: undefined } : change,
    ),
    unsaved,
  }
}

/** Whether someone else wrote a file last. */
function foreignTest(store: Store, turn: TurnRecord): (path: string) => boolean {
  const changedAt = (path: string): number => look(path)?.ctimeMs ?? 0
  if (turn.ended || isRunning(store, turn)) {
    const known = new Set(turn.foreign)
    // The list misses a file that only another process's snapshot has read.
    return (path) => known.has(path) || isDuring(turn.waits ?? [], changedAt(path))
  }
  // A killed turn took no last snapshot, so the present stands in, except for files written since it died.
  const diedBy = lastAliveAt(store, turn) + 1.5 * HEARTBEAT_MS
  return (path) => changedAt(path) > diedBy
}

async function betweenSnapshots(store: Store, from: string, to: string, startedAt: number): Promise<TurnChanges> {
  const [old, now, raw] = await Promise.all([
    Facts.read(store, { tree: from }),
    Facts.read(store, { tree: to }),
    store.git(['diff-tree', '-r', '-z', '--no-renames', from, to]),
  ])
  const byName = await differences(store, { from, raw }, old, now)
  // A file that was left out of a snapshot must not pass for one that the turn made or removed.
  const changes = [...byName]
    .filter(([name]) => !old.skippedPart(name))
    .map(([name, { before, after }]) => {
      const path = join(store.root, name)
      return { path, before, after: now.skippedPart(name) && !after ? versionLeftOut(path) : after }
    })
  const wasTouched = (path: string): boolean => (look(path)?.ctimeMs ?? Infinity) >= startedAt
  const unsaved = [...new Set([...old.skipped, ...now.skipped])]
    .map((name) => join(store.root, name))
    .filter(wasTouched)
  return { changes, unsaved }
}

/** By name: the changes in git's `raw` diff, and those of permissions, which git does not see. */
async function differences(
  store: Store,
  { from, raw }: { from: string; raw: string },
  old: Facts,
  now: Facts,
): Promise<Map<string, Omit<FileChange, 'path'>>> {
  const byName = new Map<string, Omit<FileChange, 'path'>>()
  const version = (facts: Facts, name: string, mode: string, id: string): Version =>
    Number(mode) === 0 ? null : { id, mode: facts.modeOf(name, Number.parseInt(mode, 8)) }
  for (const [, oldMode = '', newMode = '', oldId = '', newId = '', name = ''] of raw.matchAll(RAW_DIFF)) {
    byName.set(name, { before: version(old, name, oldMode, oldId), after: version(now, name, newMode, newId) })
  }
  const chmodded = new Set([...old.modesUnlike(now), ...now.modesUnlike(old)].filter((name) => !byName.has(name)))
  for (const line of chmodded.size > 0 ? itemsOf(await store.git(['ls-tree', '-r', '-z', from])) : []) {
    const [, mode = '', id = '', name = ''] = /^(\d+) blob (\w+)\t(.*)$/s.exec(line) ?? []
    if (chmodded.has(name))
      byName.set(name, { before: version(old, name, mode, id), after: version(now, name, mode, id) })
  }
  byName.delete(FACTS_FILE)
  return byName
}

/** Of a file that the last snapshot left out, we know only whether it is there. */
function versionLeftOut(path: string): null | undefined {
  return look(path) ? undefined : null
}
