// The dialog that has the keys, and the engine's questions that wait for their turn.
import type { Screen, View } from '../screen.ts'

export interface Dialog {
  rows: View
  handleKey(key: string): void
  /** Takes the whole screen, and gives it back as it was. */
  isFullScreen?: boolean
}

/** A key that was meant for the prompt must never answer a question. */
export const TYPING_PAUSE_MS = 800
/** Nor must a key that was pressed twice, or held, answer the next question too. */
const REPEAT_PAUSE_MS = 300

export class Dialogs {
  /** The latest word on slow work. */
  progress = ''
  lastKeyAt = 0
  private open?: Dialog
  private waiting?: Dialog
  private closed: Promise<unknown> = Promise.resolve()
  private questions: Promise<unknown> = Promise.resolve()

  /** `lastTypedAt` is when a draft was last changed. */
  constructor(
    private readonly screen: Screen,
    private readonly lastTypedAt: () => number,
  ) {}

  get current(): Dialog | undefined {
    return this.open ?? this.waiting
  }

  /** Shows a dialog that asks nothing, whenever no other is open. Returns how to remove it. */
  standBy(dialog: Dialog): () => void {
    this.waiting = dialog
    this.report('')
    return () => {
      this.waiting = undefined
      this.report('')
    }
  }

  report(progress: string): void {
    this.progress = progress
    this.screen.update()
  }

  /** Resolves to the answer, or to `undefined` if the dialog is dismissed or the signal aborts. */
  async show<T>(create: (close: (answer?: T) => void) => Dialog, signal?: AbortSignal): Promise<T | undefined> {
    while (this.open) await this.closed
    if (signal?.aborted) return undefined
    const answered = new Promise<T | undefined>((resolve) => {
      const abort = (): void => close()
      const close = (answer?: T): void => {
        if (this.open !== dialog) return
        signal?.removeEventListener('abort', abort)
        this.open = undefined
        this.screen.uncover()
        this.screen.requestRender()
        resolve(answer)
      }
      const dialog = create(close)
      signal?.addEventListener('abort', abort)
      this.open = dialog
      if (dialog.isFullScreen) this.screen.coverWith((width, height) => dialog.rows(width, height))
      this.screen.requestRender()
    })
    this.closed = answered
    return answered
  }

  /** For what the user did not call up. It begins once earlier questions are answered and their hands are still. */
  interject<T>(converse: () => Promise<T>): Promise<T> {
    const answer = this.questions.then(() => this.lull()).then(converse)
    this.questions = answer.catch(() => {})
    return answer
  }

  private async lull(): Promise<void> {
    const pauseLeft = (): number =>
      Math.max(this.lastTypedAt() + TYPING_PAUSE_MS, this.lastKeyAt + REPEAT_PAUSE_MS) - Date.now()
    do {
      await this.closed
      // Also with no pause left, so that keys which are already on their way are read first.
      await new Promise((resolve) => setTimeout(() => setImmediate(resolve), Math.max(0, pauseLeft())))
    } while (this.open || pauseLeft() > 0)
  }
}
