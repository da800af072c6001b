// The keys that act on the session, as opposed to those that edit the prompt.
import { type KeyId, matchesKey } from '@earendil-works/pi-tui/dist/keys.js'
import type { PermissionMode } from '../../../setup/types.ts'
import { runByName } from '../commands/registry.ts'
import type { Chat } from '../ui.ts'
import { readHistory } from './history.ts'
import { remember, reportFailure, submit } from './submit.ts'

interface Shortcut {
  key: KeyId
  when?: boolean
  /** The key that must have come just before. */
  after?: KeyId
  run(): unknown
}

const SECOND_PRESS_MS = 1500
const SEARCHED_PROMPTS = 5000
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
    const before = this.armed?.key
    const shortcut = this.table().find(
      (each) => each.when !== false && (!each.after || each.after === before) && matchesKey(key, each.key),
    )
    this.disarm()
    if (shortcut?.key !== '?') this.showsHelp = false
    if (shortcut) void reportFailure(this.chat, (async () => shortcut.run())())
    return shortcut !== undefined
  }

  /** The first that fits is taken. */
  private table(): Shortcut[] {
    const { chat } = this
    const { composer, session, transcript, exit } = chat
    const { isEmpty, isCompleting } = composer
    const { isBusy } = session
    const { detachers } = session.runtime.main.tasks
    return [
      { key: 'escape', when: this.showsHelp, run: () => {} },
      { key: 'escape', when: isBusy && !isCompleting, run: () => interrupt(chat) },
      { key: 'escape', after: 'escape', run: () => (isEmpty ? runByName(chat, 'rewind') : discardDraft(chat)) },
      {
        key: 'escape',
        when: !isCompleting,
        run: () => this.arm('escape', `esc again to ${isEmpty ? 'rewind' : 'clear'}`),
      },
      { key: 'ctrl+alt+[', when: !isBusy, run: () => (isEmpty ? runByName(chat, 'rewind') : discardDraft(chat)) },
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

/** Stop means stop: what was waiting goes back to the prompt instead of starting the next turn. */
function interrupt(chat: Chat): void {
  takeBack(chat)
  chat.session.interrupt()
}

export function takeBack({ outbox, composer }: Chat): void {
  const waiting = outbox.takeBack()
  if (waiting.length > 0) composer.text = [...waiting, composer.text].filter(Boolean).join('\n')
}

function discardDraft(chat: Chat): void {
  if (chat.composer.text.trim()) remember(chat, chat.composer.text)
  chat.composer.text = ''
}

function queueDraft(chat: Chat): void {
  const draft = chat.composer.text.trim()
  chat.composer.text = ''
  if (draft) submit(chat, draft, 'afterTurn')
}

function cycleMode({ session }: Chat): void {
  const { mode, mayBypass } = session.status()
  const modes: PermissionMode[] = [
    'default',
    'acceptEdits',
    'plan',
    ...(mayBypass ? (['bypassPermissions'] as const) : []),
  ]
  session.setMode(modes[modes.indexOf(mode) + 1] ?? 'default')
}

async function viewTranscript({ dialogs, transcript }: Chat): Promise<void> {
  await (await import('../dialogs/pager.ts')).page(dialogs, 'Transcript', (width) => transcript.expanded(width), 'end')
}

async function searchHistory({ session, dialogs, composer }: Chat): Promise<void> {
  const prompts = new Set(readHistory(session.runtime.setup.places, SEARCHED_PROMPTS).reverse())
  const choices = [...prompts].map((text) => ({ label: text, value: text }))
  const { choose } = await import('../dialogs/menu.ts')
  const chosen = await choose(dialogs, { title: 'Earlier prompts', choices, isSearchable: true })
  if (chosen) composer.text = chosen
}

async function editDraft({ screen, composer }: Chat): Promise<void> {
  composer.text = await (await import('./external-editor.ts')).editText(screen, composer.text)
  screen.requestRender()
}

function sendToBackground({ session }: Chat): void {
  for (const detach of session.runtime.main.tasks.detachers) detach()
}

async function stopAgents({ session }: Chat): Promise<void> {
  const { tasks } = session.runtime.main
  await Promise.all(tasks.running('local_agent').map(({ id }) => tasks.stop(id)))
}

/** The signal stops us before `kill` returns, so what follows it runs after `fg`. */
function suspend({ screen }: Chat): Promise<unknown> {
  return screen.release(async () => process.kill(0, 'SIGTSTP'))
}
