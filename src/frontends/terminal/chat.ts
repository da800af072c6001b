// Opens the session behind the prompt, and connects the two: events to the screen, keys to the session.

import type { EngineEvent, SessionOptions, TurnResult } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import { isUndoOn } from '../../engine/undo.ts'
import { findPlaces } from '../../setup/places.ts'
import { type DebugOptions, logForDebugging } from '../shared/debug-log.ts'
import { Attention } from './attention.ts'
import { COMMANDS, runByName } from './commands/registry.ts'
import { loadMarkdown } from './entries/answer.ts'
import { noticeEntry } from './entries/notice.ts'
import { storedEntries } from './entries/stored.ts'
import { welcomeEntry } from './entries/welcome.ts'
import { questionsFor } from './host.ts'
import { completionFor } from './input/completion.ts'
import { readHistory } from './input/history.ts'
import type { Keyboard } from './input/keyboard.ts'
import { Shortcuts, takeBack } from './input/shortcuts.ts'
import { reportFailure, submit } from './input/submit.ts'
import { Activity } from './live/activity.ts'
import { describeDownload } from './live/download.ts'
import { Feed } from './live/feed.ts'
import { Outbox } from './live/outbox.ts'
import { StatusLine } from './live/status-line.ts'
import { chatView } from './live/view.ts'
import { FRAME_MS } from './screen.ts'
import type { Chat, Ui } from './ui.ts'

const RECALLED_PROMPTS = 100
/** Of a resumed conversation. The viewer has the rest. */
const SHOWN_ENTRIES = 60
const CHANGES_STATUS: EngineEvent['type'][] = ['reply', 'status', 'compacted', 'conversation_changed', 'turn_end']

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

/** Returns what shows an event. */
function connect(chat: Chat, keyboard: Keyboard, attention: Attention): (event: EngineEvent) => void {
  const { session, screen, transcript, outbox } = chat
  const feed = new Feed(transcript, () => session.runtime.setup)
  const activity = new Activity(() => screen.update())
  const statusLine = new StatusLine(session, () => screen.update())
  const shortcuts = new Shortcuts(chat)
  keyboard.shortcuts = (key) => {
    attention.userIsBack()
    return shortcuts.take(key)
  }
  screen.view = chatView(chat, { feed, activity, statusLine, shortcuts })
  statusLine.refresh()
  screen.requestRender()
  return (event) => {
    outbox.printTaken()
    feed.take(event)
    attention.take(event)
    if (!event.subagent) activity.take(event)
    if (event.type === 'prompt') void prepareUndo(chat)
    if (event.type === 'conversation_changed') startAfresh(chat)
    if (event.type === 'turn_end' && wasStoppedByRefusal(event.result)) takeBack(chat)
    if (CHANGES_STATUS.includes(event.type)) statusLine.refresh()
    screen.update()
  }
}

/** A folder's first snapshot is slow, so it is taken while the model is still thinking. */
async function prepareUndo({ session }: Chat): Promise<void> {
  if (isUndoOn(session.runtime.main)) (await session.checkpoints()).warm()
}

function wasStoppedByRefusal({ ending, denials }: TurnResult): boolean {
  return ending.reason === 'aborted' && denials.length > 0
}

function startAfresh(chat: Chat): void {
  const { launchDir, home } = chat.session.runtime.setup.places
  chat.screen.clear()
  chat.transcript.add(welcomeEntry(launchDir, home))
  showConversation(chat)
}

function showConversation({ session, transcript }: Chat): void {
  const { main, setup } = session.runtime
  const entries = storedEntries(main.history.items, setup.places)
  if (entries.length > SHOWN_ENTRIES)
    transcript.add(noticeEntry('info', 'ctrl+o shows the start of this conversation.'))
  transcript.restart(entries, SHOWN_ENTRIES)
}
