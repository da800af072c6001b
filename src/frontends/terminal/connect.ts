// Joins an open session to the screen: its events are shown, and the keys act on it.
import type { EngineEvent, TurnResult } from '../../engine/events.ts'
import type { Attention } from './attention.ts'
import { showConversation } from './entries/stored.ts'
import { welcomeEntry } from './entries/welcome.ts'
import { takeBack } from './input/actions.ts'
import type { Keyboard } from './input/keyboard.ts'
import { Shortcuts } from './input/shortcuts.ts'
import { Activity } from './live/activity.ts'
import { Feed } from './live/feed.ts'
import { StatusLine } from './live/status-line.ts'
import { chatView } from './live/view.ts'
import type { Chat } from './ui.ts'

const CHANGES_STATUS: EngineEvent['type'][] = ['reply', 'status', 'compacted', 'conversation_changed', 'turn_end']

/** Returns what shows an event. */
export function connect(chat: Chat, keyboard: Keyboard, attention: Attention): (event: EngineEvent) => void {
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
    if (event.type === 'conversation_changed') startAfresh(chat)
    if (event.type === 'turn_end' && wasStoppedByRefusal(event.result)) takeBack(chat)
    if (CHANGES_STATUS.includes(event.type)) statusLine.refresh()
    if (event.type === 'turn_end' && !event.subagent) screen.requestRender()
    else screen.update()
  }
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
