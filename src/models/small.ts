// Small open models need a plainer prompt than hosted ones. Their window is the one sign of size that all servers give.
import { isReminder, textBlock } from './blocks.ts'
import type { Turn } from './target.ts'
import type { Model } from './types.ts'

const SMALL_WINDOW = 32_768

export function isSmall({ id, contextWindow }: Model): boolean {
  return contextWindow <= SMALL_WINDOW && !id.includes('claude')
}

/** Given notes and a prompt in one message, a small model takes the notes for its task. */
export function withNotesApart(turn: Turn): Turn[] {
  const prompt = turn.blocks.findIndex((block) => !isReminder(block))
  if (turn.role !== 'user' || prompt < 1) return [turn]
  return [
    { role: 'user', blocks: turn.blocks.slice(0, prompt) },
    { role: 'assistant', blocks: [textBlock('Understood.')] },
    { role: 'user', blocks: turn.blocks.slice(prompt) },
  ]
}
