import { unlessAborted } from '../../base/async.ts'
import type { Note } from '../conversation/history.ts'

/** Holds notes until the next step: nothing may come between a tool call and its result. */
export class Inbox {
  private notes: Note[] = []
  /** Whether one of them needs an answer from the model. */
  isUrgent = false
  /** Called for a note that should start a turn if none is running. */
  onWake?: () => void
  private onNote?: () => void

  /** `wake` starts a turn if none is running. `answer` does that too, and keeps a running turn from ending first. */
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
