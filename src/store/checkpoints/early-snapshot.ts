// A snapshot taken ahead of need, while the model is still answering, so that nobody waits for it.
import { type Snapshot, takeSnapshot } from './snapshot.ts'
import type { Store } from './store.ts'

export interface TimedSnapshot extends Snapshot {
  startedAt: number
  endedAt: number
}

export class EarlySnapshot {
  private running: Promise<unknown> | undefined
  private current: Promise<TimedSnapshot | undefined> | undefined

  constructor(private readonly store: Store) {}

  /** One runs at a time. A failure is left for the snapshot that then takes its place to report. */
  start(): void {
    if (this.running) return
    const startedAt = Date.now()
    this.current = takeSnapshot(this.store).then(
      (snapshot) => ({ ...snapshot, startedAt, endedAt: Date.now() }),
      () => undefined,
    )
    this.running = this.current.then(() => {
      this.running = undefined
    })
  }

  /** The folder may have changed. The work is not lost: the next snapshot reads only what differs. */
  drop(): void {
    this.current = undefined
  }

  /** Hands it over once, unless it was dropped. */
  async take(): Promise<TimedSnapshot | undefined> {
    const { current } = this
    this.drop()
    return current
  }

  async idle(): Promise<void> {
    await this.running
  }
}
