// The keys that act on the session, as opposed to those that edit the prompt.
import type { KeyId } from '@earendil-works/pi-tui/dist/keys.js'
import { runByName } from '../commands/registry.ts'
import { isCharacter, isKey } from '../keys.ts'
import type { Chat } from '../ui.ts'
import {
  cycleMode,
  discardDraft,
  editDraft,
  interrupt,
  queueDraft,
  searchHistory,
  sendToBackground,
  stopAgents,
  suspend,
  takeBack,
  viewTranscript,
} from './actions.ts'
import { reportFailure } from './submit.ts'

interface Shortcut {
  key: KeyId
  when?: boolean
  /** The key that must have come just before. */
  after?: KeyId
  run(): unknown
}

const SECOND_PRESS_MS = 1500
const PREFIX_HINTS: Record<string, string> = {
  '!': 'runs in your shell; the model sees the output',
  '#': 'one line is saved to a CLAUDE.md of your choice',
}

export class Shortcuts {
  showsTodos = true
  showsHelp = false
  private stash = ''
  /** The first key of a pair. */
  private armed?: { key: KeyId; hint?: string; timer: NodeJS.Timeout }

  constructor(private readonly chat: Chat) {}

  /** What the footer says about the next key. */
  get hint(): string | undefined {
    const { composer, session } = this.chat
    if (this.armed?.hint) return this.armed.hint
    if (composer.isEmpty) return this.stash ? 'ctrl+s brings your draft back' : undefined
    return (
      PREFIX_HINTS[composer.firstCharacter] ??
      (session.isBusy ? 'enter steers · tab waits for the turn to end' : undefined)
    )
  }

  take(key: string): boolean {
    const shortcut = isCharacter(key) && key !== '?' ? undefined : this.find(key)
    this.disarm()
    if (shortcut?.key !== '?') this.showsHelp = false
    if (shortcut) void reportFailure(this.chat, (async () => shortcut.run())())
    return shortcut !== undefined
  }

  private find(key: string): Shortcut | undefined {
    const before = this.armed?.key
    return this.table().find(
      (each) => each.when !== false && (!each.after || each.after === before) && isKey(key, each.key),
    )
  }

  /** The first that fits is taken. */
  private table(): Shortcut[] {
    const { chat } = this
    const { composer, session, transcript, exit } = chat
    const { isEmpty, isCompleting } = composer
    const { isBusy } = session
    const { detachers } = session.runtime.main.tasks
    const goBack = (): unknown => (isEmpty ? runByName(chat, 'rewind') : discardDraft(chat))
    return [
      { key: 'escape', when: this.showsHelp, run: () => {} },
      { key: 'escape', when: isBusy && !isCompleting, run: () => interrupt(chat) },
      { key: 'escape', after: 'escape', run: goBack },
      {
        key: 'escape',
        when: !isCompleting,
        run: () => this.arm('escape', `esc again to ${isEmpty ? 'rewind' : 'clear'}`),
      },
      // Two quick presses of Esc arrive as this one key.
      { key: 'ctrl+alt+[', run: isBusy ? () => interrupt(chat) : goBack },
      { key: 'ctrl+c', after: 'ctrl+c', run: exit },
      { key: 'ctrl+c', run: () => this.cancel() },
      { key: 'ctrl+d', after: 'ctrl+d', run: exit },
      { key: 'ctrl+d', when: isEmpty, run: () => this.arm('ctrl+d', 'ctrl+d again to exit') },
      { key: 'shift+tab', run: () => cycleMode(chat) },
      { key: 'tab', when: isBusy && !isEmpty && !isCompleting, run: () => queueDraft(chat) },
      { key: 'up', when: isEmpty && session.queued.length > 0, run: () => takeBack(chat) },
      { key: '?', when: isEmpty, run: () => this.toggle('showsHelp') },
      { key: 'ctrl+b', when: detachers.size > 0, run: () => sendToBackground(chat) },
      { key: 'ctrl+t', run: () => this.toggle('showsTodos') },
      { key: 'ctrl+o', run: () => viewTranscript(chat) },
      { key: 'ctrl+l', run: () => transcript.redraw() },
      { key: 'ctrl+r', run: () => searchHistory(chat) },
      { key: 'ctrl+s', run: () => this.swapStash() },
      { key: 'ctrl+g', run: () => editDraft(chat) },
      { key: 'ctrl+x', run: () => this.arm('ctrl+x') },
      { key: 'ctrl+e', after: 'ctrl+x', run: () => editDraft(chat) },
      { key: 'ctrl+k', after: 'ctrl+x', run: () => stopAgents(chat) },
      { key: 'ctrl+z', run: () => suspend(chat) },
      { key: 'alt+p', run: () => runByName(chat, 'model') },
    ]
  }

  private cancel(): void {
    if (this.chat.session.isBusy) interrupt(this.chat)
    else discardDraft(this.chat)
    this.arm('ctrl+c', 'ctrl+c again to exit')
  }

  private toggle(name: 'showsHelp' | 'showsTodos'): void {
    this[name] = !this[name]
  }

  private swapStash(): void {
    const { composer } = this.chat
    const draft = composer.text
    composer.text = this.stash
    this.stash = draft
  }

  private arm(key: KeyId, hint?: string): void {
    this.armed = { key, hint, timer: setTimeout(() => this.disarm(), SECOND_PRESS_MS) }
  }

  private disarm(): void {
    clearTimeout(this.armed?.timer)
    this.armed = undefined
    this.chat.screen.requestRender()
  }
}
