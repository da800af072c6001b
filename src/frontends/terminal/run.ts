// `reins` at a terminal. The prompt is drawn first and takes keys while the session opens behind it.

import type { SessionOptions } from '../../engine/events.ts'
import type { DebugOptions } from '../shared/debug-log.ts'
import { closeOnSignals } from '../shared/signals.ts'
import { Dialogs } from './dialogs/dialogs.ts'
import { welcomeEntry } from './entries/welcome.ts'
import { Composer } from './input/composer.ts'
import { Keyboard } from './input/keyboard.ts'
import { isKey } from './keys.ts'
import { oneLine, paragraph, shorten } from './layout.ts'
import { Screen } from './screen.ts'
import { dim } from './style.ts'
import { Transcript } from './transcript.ts'
import type { Chat, Ui } from './ui.ts'

const INTERRUPTED_EXIT_CODE = 130
const MAX_DRAIN_MS = 300

export async function runTerminal(
  prompt: string | undefined,
  options: SessionOptions,
  extras: { pickConversation: boolean } & DebugOptions,
): Promise<number> {
  let exit = (): void => {}
  const exited = new Promise<void>((resolve) => {
    exit = resolve
  })
  const ui = createUi(exit)
  const early = prompt?.trim() ? [prompt] : []
  const keyboard = takeEarlyInput(ui, early)
  let chat: Chat | undefined
  closeOnSignals(() => chat?.session, ['SIGTERM', 'SIGHUP', 'SIGQUIT'])
  // While an editor has the terminal, Ctrl+C is meant for that.
  process.on('SIGINT', () => process.stdin.isRaw && exit())
  // A terminal that has gone away sends SIGHUP too.
  process.stdin.on('error', () => {})
  process.on('exit', () => ui.screen.stop())
  ui.transcript.add(welcomeEntry(options.cwd, options.env.HOME))
  ui.screen.start()
  try {
    await new Promise(setImmediate)
    const { openChat, begin } = await import('./chat.ts')
    chat = await openChat(ui, keyboard, options, extras)
    await Promise.race([exited, begin(chat, early, extras.pickConversation).then(() => exited)])
    await chat.session.close('prompt_input_exit')
    sayGoodbye(chat)
    return 0
  } finally {
    // Key releases and the terminal's answers to our questions would otherwise turn up in the shell.
    await ui.screen.terminal.drainInput(MAX_DRAIN_MS)
    ui.screen.stop()
  }
}

function createUi(exit: () => void): Ui {
  const screen = new Screen()
  const composer = new Composer(screen)
  const dialogs = new Dialogs(screen, () => composer.lastTypedAt)
  return { screen, composer, dialogs, transcript: new Transcript(screen), exit }
}

/** Until the session is open, prompts gather in `early`. */
function takeEarlyInput(ui: Ui, early: string[]): Keyboard {
  const { screen, composer, dialogs } = ui
  const keyboard = new Keyboard(ui)
  keyboard.shortcuts = (key) => isKey(key, 'ctrl+c') && process.exit(INTERRUPTED_EXIT_CODE)
  composer.onSubmit = (text) => early.push(text)
  screen.onKey = (key) => keyboard.take(key)
  screen.view = (width, height) => [
    '',
    ...(dialogs.current?.rows(width, height) ?? [
      ...(dialogs.progress ? paragraph(dialogs.progress, width, dim) : []),
      ...early.map((text) => dim(shorten(`> ${oneLine(text)}`, width))),
      ...composer.rows(width),
      '',
    ]),
  ]
  return keyboard
}

function sayGoodbye({ session, screen }: Chat): void {
  const { main, options } = session.runtime
  if (options.persist === false || !main.history.items.some(({ kind }) => kind === 'prompt')) return
  screen.printUnbroken('')
  screen.printUnbroken(`To carry on: reins --resume ${main.conversation.id}`)
}
