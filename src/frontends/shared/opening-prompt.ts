import type { Prompt } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { blocksOf } from '../../engine/turn/prompt.ts'

/** For a run of one turn. An agent's `initialPrompt`, or one from a SessionStart hook, goes ahead of the user's. */
export function withOpeningPrompt({ openingPrompt }: Session, prompt: Prompt | undefined): Prompt | undefined {
  if (!openingPrompt) return prompt
  return { content: openingPrompt, attachments: prompt && [...blocksOf(prompt), ...(prompt.attachments ?? [])] }
}
