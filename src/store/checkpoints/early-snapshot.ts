// A snapshot taken ahead of need, while the model is still answering, so that nobody waits for it.
import type { Snapshot } from './snapshot.ts'

export interface TimedSnapshot extends Snapshot {
  endedAt: number
}

export class EarlySnapshot {
  private running: Promise<unknown> | undefined
  private current: Promise<TimedSnapshot | undefined> | undefined

  constructor(private readonly snapshot: () => Promise<Snapshot>) {}

  /** One runs at a time. If it fails, an ordinary snapshot takes its place and reports the cause. */
  start(): void {
    if (this.running) return
    this.current = this.snapshot().then(
      (snapshot) => ({ ...snapshot, endedAt: Date.now() }),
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
