// What the shortcuts do.
import type { PermissionMode } from '../../../setup/types.ts'
import type { Chat } from '../ui.ts'
import { readHistory } from './history.ts'
import { remember, submit } from './submit.ts'

const SEARCHED_PROMPTS = 5000

/** Stop means stop: what was waiting goes back to the prompt instead of starting the next turn. */
export function interrupt(chat: Chat): void {
  takeBack(chat)
  chat.session.interrupt()
}

export function takeBack({ outbox, composer }: Chat): void {
  const waiting = outbox.takeBack()
  if (waiting.length > 0) composer.text = [...waiting, composer.text].filter(Boolean).join('\n')
}

export function discardDraft(chat: Chat): void {
  if (chat.composer.text.trim()) remember(chat, chat.composer.text)
  chat.composer.text = ''
}

export function queueDraft(chat: Chat): void {
  const draft = chat.composer.text.trim()
  chat.composer.text = ''
  if (draft) submit(chat, draft, 'afterTurn')
}

export function cycleMode({ session }: Chat): void {
  const { mode, mayBypass } = session.status()
  const modes: PermissionMode[] = [
    'default',
    'acceptEdits',
    'plan',
    ...(mayBypass ? (['bypassPermissions'] as const) : []),
  ]
  session.setMode(modes[modes.indexOf(mode) + 1] ?? 'default')
}

export async function viewTranscript({ dialogs, transcript }: Chat): Promise<void> {
  await (await import('../dialogs/pager.ts')).page(dialogs, 'Transcript', (width) => transcript.expanded(width), 'end')
}

export async function searchHistory({ session, dialogs, composer }: Chat): Promise<void> {
  const prompts = new Set(readHistory(session.runtime.setup.places, SEARCHED_PROMPTS).reverse())
  const choices = [...prompts].map((text) => ({ label: text, value: text }))
  const { choose } = await import('../dialogs/menu.ts')
  const chosen = await choose(dialogs, { title: 'Earlier prompts', choices, isSearchable: true })
  if (chosen) composer.text = chosen
}

export async function editDraft({ screen, composer }: Chat): Promise<void> {
  composer.text = await (await import('./external-editor.ts')).editText(screen, composer.text)
  screen.requestRender()
}

export function sendToBackground({ session }: Chat): void {
  for (const detach of session.runtime.main.tasks.detachers) detach()
}

export async function stopAgents({ session }: Chat): Promise<void> {
  const { tasks } = session.runtime.main
  await Promise.all(tasks.running('local_agent').map(({ id }) => tasks.stop(id)))
}

/** The signal stops us before `kill` returns, so what follows it runs after `fg`. */
export function suspend({ screen }: Chat): Promise<unknown> {
  return screen.release(async () => process.kill(0, 'SIGTSTP'))
}
