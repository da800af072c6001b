// What becomes of a line that the user sends: a command of the screen, a memory, a shell command or a prompt.
import { messageOf } from '../../../base/errors.ts'
import { slashCommandIn } from '../../../engine/turn/prompt.ts'
import { runCommand, screenCommand } from '../commands/registry.ts'
import { noticeEntry } from '../entries/notice.ts'
import { promptEntry } from '../entries/prompt.ts'
import { loadMarkdown } from '../markdown/lazy.ts'
import type { Chat, Ui } from '../ui.ts'
import { appendHistory } from './history.ts'

const TUTORIAL_SPELLING = /^\/install github app\b/i
/** Several lines that begin with `#` are a pasted document, and `#123` is an issue. */
const MEMORY = /^#(?![#\d])\s*(.+)$/

/** While the agent works, a prompt joins its turn at the next step, unless it is to come `afterTurn`. */
export function submit(chat: Chat, typed: string, when?: 'afterTurn'): void {
  if (typed === '!' || typed === '#') return
  remember(chat, typed)
  void reportFailure(chat, dispatch(chat, typed, when))
}

export function remember({ composer, session }: Chat, typed: string): void {
  const { setup, options } = session.runtime
  composer.remember(typed)
  if (options.persist !== false) appendHistory(setup.places, typed)
}

export async function reportFailure({ transcript }: Ui, work: Promise<unknown>): Promise<void> {
  await work.catch((error) => transcript.add(noticeEntry('error', messageOf(error))))
}

async function dispatch(chat: Chat, typed: string, when?: 'afterTurn'): Promise<void> {
  const { session, outbox, transcript } = chat
  await loadMarkdown()
  const slash = slashCommandIn({ content: typed.replace(TUTORIAL_SPELLING, '/install-github-app') })
  const command = slash && screenCommand(session.runtime, slash.name)
  const memory = MEMORY.exec(typed)?.[1]
  if (command || memory) transcript.add(promptEntry(typed))
  if (command) await runCommand(chat, command, slash.args)
  else if (memory) await (await import('../commands/memory.ts')).saveMemory(chat, memory)
  else if (typed.startsWith('!')) outbox.send({ content: typed.slice(1).trim(), shell: true }, typed)
  else outbox.send({ content: typed, steer: session.isBusy && !when && !slash }, typed)
}
