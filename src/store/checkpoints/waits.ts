// Tells the agent's writes from the user's. While no agent is at work, whatever is written is someone else's,
// and a file's time of change shows whether that was when it was last written.
import { look } from './versions.ts'

export type Wait = [from: number, to: number]
/** Whether an agent that has been changing files since that time has stopped, with nothing left running. */
export type HasStopped = (worker: object, since: number) => boolean

/** The clock that stamps files may be this far behind ours. */
export const FILE_CLOCK_LAG_MS = 12

export function isDuring(waits: readonly Wait[], time: number): boolean {
  // A file system that keeps whole seconds cannot tell a wait from the work that follows it.
  return time % 1000 !== 0 && waits.some(([from, to]) => from < time && time < to)
}

/** The waits of one turn. Each lasts from when the last agent stops work until the next change or hook. */
export class Waits {
  private spans: Wait[] = []
  private open: Wait | undefined
  private readonly workers = new Map<object, number>()
  /** How many agents are waiting for their model or for the user. */
  private waiters = 0
  private readonly writtenMeanwhile = new Set<string>()

  async during<Result>(pending: Promise<Result>, hasStopped: HasStopped): Promise<Result> {
    for (const [worker, since] of this.workers) if (hasStopped(worker, since)) this.workers.delete(worker)
    this.beginIfIdle()
    this.waiters++
    return pending.finally(() => this.waiters--)
  }

  beginIfIdle(): void {
    if (this.open || this.workers.size > 0) return
    // `Date.now()` rounds down, and files' times do not.
    this.open = [Date.now() + 1, Infinity]
    this.spans.push(this.open)
  }

  beforeChange(worker: object): void {
    if (!this.workers.has(worker)) this.workers.set(worker, Date.now())
    this.endAt(Date.now() - FILE_CLOCK_LAG_MS)
  }

  /** A hook that fires in the middle of a wait, as for a notification, does not end it. */
  beforeHook(): void {
    if (this.waiters === 0) this.endAt(Date.now() - FILE_CLOCK_LAG_MS)
  }

  /** Snapshots report each file that they read. */
  noteFile = (path: string, changedAt: number): void => {
    if (isDuring(this.spans, changedAt)) this.writtenMeanwhile.add(path)
  }

  isOthersWork(path: string): boolean {
    return this.spans.length > 0 && isDuring(this.spans, look(path)?.ctimeMs ?? 0)
  }

  /** Ends the turn. `foreign` are the files, of `paths` and of those that snapshots read, last written in a wait. */
  finish(paths: readonly string[] = []): { waits: Wait[]; foreign: string[] } {
    this.endAt(Date.now() + 1)
    const foreign = [...new Set([...paths, ...this.writtenMeanwhile])].filter((path) => this.isOthersWork(path))
    const waits = this.spans
    this.spans = []
    this.workers.clear()
    this.writtenMeanwhile.clear()
    return { waits, foreign }
  }

  private endAt(time: number): void {
    if (!this.open) return
    this.open[1] = time
    if (time <= this.open[0]) this.spans.pop()
    this.open = undefined
  }
}
