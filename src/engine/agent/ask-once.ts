import { UserError } from '../../base/errors.ts'
import { textBlock, textOf } from '../../models/blocks.ts'
import { type Agent, modelNamed } from './agent.ts'

interface Question {
  system: string
  prompt: string
  /** The small model, unless named. */
  model?: string
  signal: AbortSignal
}

/** A side question with no tools and no history. Throws if the model fails. */
export async function askOnce(agent: Agent, { system, prompt, model = 'haiku', signal }: Question): Promise<string> {
  const messages = [{ role: 'user', content: [textBlock(prompt)] }] as const
  const request = { system, tools: [], messages, thinkingBudget: 0, signal }
  const outcome = await agent.runtime.models.ask(await modelNamed(agent, model), request)
  if (!outcome.ok) throw new UserError(outcome.failure.message)
  return textOf(outcome.reply.content)
}
