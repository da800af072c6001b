import { storedConversations } from '../../../engine/conversation/resume.ts'
import { previewOf } from '../../../store/transcript-finder.ts'
import { choose } from '../dialogs/menu.ts'
import { ago } from '../format.ts'
import { loadMarkdown } from '../markdown/lazy.ts'
import type { Chat } from '../ui.ts'

const MAX_LISTED = 200

export async function run({ session, dialogs }: Chat, key: string): Promise<string | undefined> {
  const choices = (key ? [] : storedConversations(session.runtime.setup.places))
    .filter(({ id }) => id !== session.status().conversationId)
    .slice(0, MAX_LISTED)
    .flatMap((stored) => {
      const { title, firstPrompt } = previewOf(stored)
      const label = title ?? firstPrompt
      return label ? [{ label, detail: `${ago(stored.modifiedAt)} · ${stored.id.slice(0, 8)}`, value: stored.id }] : []
    })
  if (!key && choices.length === 0) return 'There is no earlier conversation in this folder.'
  const chosen = key || (await choose(dialogs, { title: 'Resume a conversation', choices, isSearchable: true }))
  await loadMarkdown()
  if (chosen) await session.switchConversation(chosen)
  return undefined
}
