import type { Chat } from '../ui.ts'

export function run({ session }: Chat, task: string): string | undefined {
  session.setMode('plan')
  if (!task) return 'Plan mode: nothing is changed until you approve a plan.'
  session.send({ content: task })
  return undefined
}
