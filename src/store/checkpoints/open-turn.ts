// Records one turn while it runs. An edit saves its one file; anything else takes a snapshot of the folder.
import { rmSync, utimesSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { attempt } from '../attempt.ts'
import type { TimedSnapshot } from './early-snapshot.ts'
import type { Facts } from './facts.ts'
import { type Snapshot, takeSnapshot } from './snapshot.ts'
import { type Store, uniqueName } from './store.ts'
import { HEARTBEAT_MS, saveTurn, type Turn, type TurnRecord, type Wait } from './turns.ts'
import { isSame, type Version, versionAt } from './versions.ts'

/** The clock that stamps files may be this far behind ours. */
const FILE_CLOCK_LAG_MS = 12
/** What the user saves after a turn's first snapshot cannot be brought back, so an older one is taken again. */
const MAX_EARLY_MS = 1000

export class OpenTurn {
  readonly record: TurnRecord
  private facts: Facts | undefined
  private readonly waits: Wait[] = []
  private readonly heartbeat: NodeJS.Timeout

  constructor(
    private readonly store: Store,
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
    const { tree, facts } = isRecent ? early : await takeSnapshot(this.store)
    if (isRecent) {
      this.noteWait([early.startedAt, Date.now()])
      this.noteWork()
    }
    this.facts = facts
    this.record.before = tree
    saveTurn(this.store, this.record)
    return [...facts.skipped]
  }

  /** Takes real paths. Returns those that cannot be saved. */
  coverFiles(paths: readonly string[]): string[] {
    const uncovered = paths.filter((path) => !this.record.files[path] && !this.isInSnapshot(path))
    for (const path of uncovered) {
      const before = this.save(path)
      if (before !== undefined) this.record.files[path] = { before }
    }
    if (uncovered.length > 0) saveTurn(this.store, this.record)
    return uncovered.filter((path) => !this.record.files[path])
  }

  noteWait(wait: Wait): void {
    this.waits.push(wait)
  }

  /** What the agent writes next must not seem to date from the wait that has just ended. */
  noteWork(): void {
    const last = this.waits.at(-1)
    if (last) last[1] = Math.min(last[1], Date.now() - FILE_CLOCK_LAG_MS)
    if (last && last[1] <= last[0]) this.waits.pop()
  }

  /** A turn that changed nothing leaves no record. One that fails here stays as if it had been killed. */
  async end(early?: Promise<Snapshot | undefined>): Promise<void> {
    const { record, store } = this
    try {
      for (const [path, file] of Object.entries(record.files)) file.after = this.save(path)
      if (record.before) record.after = ((await early) ?? (await takeSnapshot(store))).tree
      const changedFiles = Object.values(record.files).some(({ before, after }) => !isSame(before, after))
      if (changedFiles || record.before !== record.after) saveTurn(store, { ...record, waits: this.waits, ended: true })
      else rmSync(store.path('turns', record.file), { force: true })
    } finally {
      clearInterval(this.heartbeat)
    }
  }

  private save(path: string): Version | undefined {
    return versionAt(path, (bytes) => this.store.saveBlob(bytes))
  }

  private isInSnapshot(path: string): boolean {
    const name = this.store.nameOf(path)
    return !!this.facts && !isAbsolute(name) && !name.split('/').includes('.git') && !this.facts.skippedPart(name)
  }
}
