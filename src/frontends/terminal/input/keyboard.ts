// Hands each key to the open dialog, or else to the shortcuts and then the prompt.
import { isKey } from '../keys.ts'
import type { Ui } from '../ui.ts'

export class Keyboard {
  /** Returns whether it took the key. */
  shortcuts: (key: string) => boolean = () => false
  private readonly waiting: string[] = []
  private isPaused = false

  constructor(private readonly ui: Ui) {}

  take(key: string): void {
    this.ui.dialogs.lastKeyAt = Date.now()
    this.waiting.push(key)
    if (!this.isPaused) this.drain()
  }

  private drain(): void {
    const { dialogs, composer, screen } = this.ui
    this.isPaused = false
    for (let key = this.waiting.shift(); key !== undefined; key = this.waiting.shift()) {
      const dialog = dialogs.current
      const isTyping = !dialog && !this.shortcuts(key)
      if (isTyping) composer.handleKey(key)
      else dialog?.handleKey(key)
      screen.requestRender()
      if (isTyping && !isKey(key, 'enter')) continue
      // This key may open a dialog, and the keys behind it are meant for that.
      this.isPaused = true
      setImmediate(() => this.drain())
      return
    }
  }
}
