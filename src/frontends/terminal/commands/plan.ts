import type { Chat } from '../ui.ts'

export function run({ session, outbox }: Chat, task: string): string | undefined {
  session.setMode('plan')
  if (!task) return 'Plan mode: nothing is changed until you approve a plan.'
  outbox.send({ content: task }, task)
  return undefined
}
