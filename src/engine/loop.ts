// The one loop: ask the model, run its calls, and go round until it has nothing more to do.
import { count } from '../base/text.ts'
import { callsOf } from '../models/blocks.ts'
import type { Reply } from '../models/types.ts'
import type { Agent } from './agent.ts'
import { nextReply } from './ask.ts'
import { Closing } from './closing.ts'
import { deliverNotes } from './context/notes.ts'
import { ABORTED, type Ending } from './events.ts'
import { runCalls } from './gate/batch.ts'

export interface LoopOptions {
  signal: AbortSignal
  maxTurns?: number
  /** Runs between steps, where the history may take further prompts. */
  steer?(): Promise<void>
}

export async function runLoop(agent: Agent, { signal, maxTurns, steer }: LoopOptions): Promise<Ending> {
  const closing = new Closing(agent, signal)
  for (;;) {
    const limit = signal.aborted ? ABORTED : limitReached(agent, maxTurns)
    if (limit) return limit

    await steer?.()
    deliverNotes(agent)
    const reply = await nextReply(agent, signal)
    if ('reason' in reply) return reply

    const calls = callsOf(reply.content)
    const halt = calls.length > 0 ? await runCalls(agent, calls, signal, unfitCalls(reply)) : undefined
    if (halt) return halt

    const ending = await closing.after(reply)
    if (ending) return signal.aborted ? ABORTED : ending
  }
}

/** Why a call must not run, by its id. */
function unfitCalls({ stopReason, content, malformedCalls }: Reply): Record<string, string> | undefined {
  if (stopReason !== 'refusal') return malformedCalls
  return Object.fromEntries(callsOf(content).map(({ id }) => [id, 'Not run: the reply ended in a refusal.']))
}

function limitReached({ turn, conversation, runtime }: Agent, maxTurns: number | undefined): Ending | undefined {
  if (maxTurns !== undefined && turn.steps >= maxTurns) {
    return { reason: 'max_turns', text: `Reached the limit of ${count(maxTurns, 'turn')}.` }
  }
  const budget = runtime.options.maxBudgetUsd
  if (budget === undefined) return undefined
  const { spentUsd, unpriced } = conversation.ledger
  if (unpriced)
    return { reason: 'budget_exhausted', text: `The budget cannot be kept: the price of ${unpriced.name} is unknown.` }
  return spentUsd >= budget ? { reason: 'budget_exhausted', text: `Reached the budget of $${budget}.` } : undefined
}
