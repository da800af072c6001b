import { changesOf } from './changes.ts'
import type { Store } from './store.ts'
import type { TurnRecord } from './turns.ts'
import type { Version } from './versions.ts'

/** Each file from before the first turn that changed it to after the last. `turns` are oldest first. */
export async function diffOf(store: Store, turns: readonly TurnRecord[]): Promise<string> {
  const first = new Map<string, Version>()
  const last = new Map<string, Version>()
  for (const turn of turns) {
    for (const { path, before, after } of (await changesOf(store, turn)).changes) {
      if (after === undefined) continue
      if (!first.has(path)) first.set(path, before)
      last.set(path, after)
    }
  }
  if (first.size === 0) return ''
  const trees = await Promise.all([treeOf(store, first), treeOf(store, last)])
  return store.git(['diff-tree', '-r', '--patch', '--find-renames', ...trees])
}

function treeOf(store: Store, versions: ReadonlyMap<string, Version>): Promise<string> {
  const entries = [...versions].flatMap(([path, version]) =>
    version ? [{ ...version, name: store.nameOf(path).replace(/^\//, '') }] : [],
  )
  return store.withDraft(async (index) => {
    await store.setEntries(index, entries)
    return (await store.git(['write-tree'], { index })).trim()
  })
}
