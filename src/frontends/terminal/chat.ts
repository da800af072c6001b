// Opens the session behind the prompt, and sends what was typed meanwhile.
import type { EngineEvent, SessionOptions } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import { findPlaces } from '../../setup/places.ts'
import { type DebugOptions, logForDebugging } from '../shared/debug-log.ts'
import { Attention } from './attention.ts'
import { COMMANDS, runByName } from './commands/registry.ts'
import { connect } from './connect.ts'
import { noticeEntry } from './entries/notice.ts'
import { showConversation } from './entries/stored.ts'
import { questionsFor } from './host.ts'
import { completionFor } from './input/completion.ts'
import { readHistory } from './input/history.ts'
import type { Keyboard } from './input/keyboard.ts'
import { reportFailure, submit } from './input/submit.ts'
import { describeDownload } from './live/download.ts'
import { Outbox } from './live/outbox.ts'
import { loadMarkdown } from './markdown/lazy.ts'
import { FRAME_MS } from './screen.ts'
import type { Chat, Ui } from './ui.ts'

const RECALLED_PROMPTS = 100

export async function openChat(
  ui: Ui,
  keyboard: Keyboard,
  options: SessionOptions,
  debug: DebugOptions,
): Promise<Chat> {
  const places = findPlaces(options.cwd, options.env)
  // Anything written to stderr would land in the middle of the screen.
  const debugFile = debug.debugFile ?? (debug.debug ? `${places.reinsDir}/debug.log` : undefined)
  if (debugFile) ui.transcript.add(noticeEntry('info', `Logging to ${debugFile}`))
  let attention: Attention | undefined
  let show = (event: EngineEvent): void => {
    if (event.type === 'notice') ui.transcript.add(noticeEntry(event.level, event.text))
  }
  const session = await openSession(
    { ...options, interactive: true },
    {
      ...questionsFor(ui, places, () => attention),
      watchesOutput: true,
      frameMs: FRAME_MS,
      commandNames: COMMANDS.map(({ name }) => name),
      onTerminalSequence: (sequence) => ui.screen.signal(sequence),
      emit(event) {
        logForDebugging(event, { debugFile })
        if (event.type === 'download') ui.dialogs.report(describeDownload(event))
        else show(event)
      },
    },
  )
  const chat = { ...ui, session, outbox: new Outbox(session, ui.transcript) }
  attention = new Attention(session, ui.screen)
  show = connect(chat, keyboard, attention)
  for (const text of readHistory(places, RECALLED_PROMPTS)) ui.composer.remember(text)
  ui.composer.completeWith(completionFor(session.runtime))
  if (session.runtime.main.history.items.length > 0) {
    await loadMarkdown()
    showConversation(chat)
  }
  return chat
}

/** Settles what must come first, and then sends the prompts that have been waiting. */
export async function begin(chat: Chat, waiting: readonly string[], picksConversation: boolean): Promise<void> {
  const { session, composer } = chat
  const { models } = session.runtime
  if (!models.credentials(session.status().model).ok) await reportFailure(chat, runByName(chat, 'login'))
  if (picksConversation) await reportFailure(chat, runByName(chat, 'resume'))
  if (session.openingPrompt) {
    await loadMarkdown()
    chat.outbox.send({ content: session.openingPrompt }, session.openingPrompt)
  }
  composer.onSubmit = (text) => submit(chat, text)
  for (const text of waiting) submit(chat, text, 'afterTurn')
}
