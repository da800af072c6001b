import { unlessAborted } from '../../base/async.ts'
import type { Note } from '../conversation/history.ts'

/** Notes that wait for a point in the conversation where they can be added. */
export class Inbox {
  private notes: Note[] = []
  /** Whether one of them needs an answer from the model. */
  isUrgent = false
  /** Called for a note that should start a turn if none is running. */
  onWake?: () => void
  private onNote?: () => void

  add(note: Note, urgency?: 'wake' | 'answer'): void {
    this.notes.push(note)
    if (urgency === 'answer') this.isUrgent = true
    if (urgency) this.onWake?.()
    this.onNote?.()
  }

  addAll(texts: readonly string[]): void {
    for (const text of texts) this.add({ text })
  }

  /** Resolves when a note arrives, or on abort. */
  async nextNote(signal: AbortSignal): Promise<void> {
    await unlessAborted(
      new Promise<void>((resolve) => {
        this.onNote = resolve
      }),
      signal,
    )
  }

  take(): Note[] {
    this.isUrgent = false
    return this.notes.splice(0)
  }
}
