// Records one turn while it runs. An edit saves its one file; anything else takes a snapshot of the folder.
import { rmSync, utimesSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { attempt } from '../attempt.ts'
import type { TimedSnapshot } from './early-snapshot.ts'
import type { Facts } from './facts.ts'
import { type Snapshot, takeSnapshot } from './snapshot.ts'
import { type Store, uniqueName } from './store.ts'
import { HEARTBEAT_MS, saveTurn, type Turn, type TurnRecord } from './turns.ts'
import { isSame, type Version, versionAt } from './versions.ts'
import type { Waits } from './waits.ts'

/** What the user saves after a turn's first snapshot cannot be brought back, so an older one is taken again. */
const MAX_EARLY_MS = 1000

export class OpenTurn {
  readonly record: TurnRecord
  private facts: Facts | undefined
  private readonly heartbeat: NodeJS.Timeout

  constructor(
    private readonly store: Store,
    private readonly waits: Waits,
    turn: Omit<Turn, 'startedAt'>,
  ) {
    store.create()
    const file = `${uniqueName()}.json`
    this.record = { ...turn, startedAt: Date.now(), file, pid: process.pid, ended: false, files: {} }
    const touch = (): void => utimesSync(store.path('turns', file), new Date(), new Date())
    this.heartbeat = setInterval(attempt, HEARTBEAT_MS, touch).unref()
  }

  /** Returns the files and folders that were left out. */
  async coverFolder(early?: TimedSnapshot): Promise<string[]> {
    const isRecent = early && Date.now() - early.endedAt < MAX_EARLY_MS
    const { tree, facts } = isRecent ? early : await this.snapshot()
    this.facts = facts
    this.record.before = tree
    saveTurn(this.store, this.record)
    return [...facts.skipped]
  }

  /** Takes real paths. Returns those that cannot be saved. */
  coverFiles(paths: readonly string[]): string[] {
    const { files } = this.record
    const isCovered = (path: string): boolean => !!files[path] || this.isInSnapshot(path)
    // Where the user has saved the file since it was covered, undo must stop at their version.
    const wanted = paths.filter((path) => !isCovered(path) || this.waits.isOthersWork(path))
    for (const path of wanted) {
      const before = this.save(path)
      if (before !== undefined) files[path] = isCovered(path) ? { before, isShared: true } : { before }
    }
    if (wanted.length > 0) saveTurn(this.store, this.record)
    return wanted.filter((path) => !files[path])
  }

  /** A turn that changed nothing leaves no record. One that fails here stays as if it had been killed. */
  async end(early?: Promise<Snapshot | undefined>): Promise<void> {
    const { record, store, waits } = this
    try {
      waits.beginIfIdle()
      for (const [path, file] of Object.entries(record.files)) file.after = this.save(path)
      if (record.before) record.after = ((await early) ?? (await this.snapshot())).tree
      const ended = { ...record, ...waits.finish(Object.keys(record.files)), ended: true }
      const changedFiles = Object.values(record.files).some(({ before, after }) => !isSame(before, after))
      if (changedFiles || record.before !== record.after) saveTurn(store, ended)
      else rmSync(store.path('turns', record.file), { force: true })
    } finally {
      clearInterval(this.heartbeat)
    }
  }

  private snapshot(): Promise<Snapshot> {
    return takeSnapshot(this.store, this.waits.noteFile)
  }

  private save(path: string): Version | undefined {
    return versionAt(path, (bytes) => this.store.saveBlob(bytes))
  }

  private isInSnapshot(path: string): boolean {
    const name = this.store.nameOf(path)
    return !!this.facts && !isAbsolute(name) && !name.split('/').includes('.git') && !this.facts.skippedPart(name)
  }
}
