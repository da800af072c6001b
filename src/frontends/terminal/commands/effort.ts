import { UserError } from '../../../base/errors.ts'
import { EFFORTS } from '../../../models/types.ts'
import { choose } from '../dialogs/menu.ts'
import type { Chat } from '../ui.ts'

const LEVELS = ['auto', ...EFFORTS] as const

export async function run({ session, dialogs }: Chat, typed: string): Promise<string | undefined> {
  const choices = LEVELS.map((value) => ({ label: value, value }))
  const selected = LEVELS.indexOf(session.status().effort ?? 'auto')
  const level = typed || (await choose(dialogs, { title: 'How hard should the model think?', choices, selected }))
  if (!level) return undefined
  if (!LEVELS.some((each) => each === level)) throw new UserError(`Choose from: ${LEVELS.join(', ')}.`)
  session.setThinking({ effort: EFFORTS.find((each) => each === level) })
  return `Effort: ${level}`
}
