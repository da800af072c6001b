// The one loop: ask the model, run its calls, and go round until it has nothing more to do.
import { callsOf } from '../models/blocks.ts'
import type { Reply } from '../models/types.ts'
import type { Agent } from './agent/agent.ts'
import { deliverNotes } from './context/notes.ts'
import { ABORTED, type Ending } from './events.ts'
import { runCalls } from './gate/batch.ts'
import { Closing } from './turn/closing.ts'
import { nextReply } from './turn/reply.ts'

export interface LoopOptions {
  signal: AbortSignal
  maxTurns?: number
  /** Runs between steps, where the history may take further prompts. */
  steer?(): Promise<void>
}

export async function runLoop(agent: Agent, { signal, maxTurns, steer }: LoopOptions): Promise<Ending> {
  const closing = new Closing(agent, signal)
  for (;;) {
    if (signal.aborted) return ABORTED
    const limit = outOfTurns(agent, maxTurns) ?? overBudget(agent)
    if (limit) return limit

    await steer?.()
    deliverNotes(agent)
    const reply = await nextReply(agent, signal)
    if ('reason' in reply) return reply

    const overspent = overBudget(agent)
    const calls = callsOf(reply.content)
    const halt = calls.length > 0 ? await runCalls(agent, calls, signal, unfitCalls(reply, overspent)) : undefined
    if (halt) return halt
    if (overspent) return overspent

    const ending = await closing.after(reply)
    if (ending) return signal.aborted ? ABORTED : ending
  }
}

/** Why a call must not run, by its id. */
function unfitCalls(
  { stopReason, content, malformedCalls }: Reply,
  overspent?: Ending,
): Record<string, string> | undefined {
  const cause = stopReason === 'refusal' ? 'The reply ended in a refusal.' : overspent?.text
  return cause ? Object.fromEntries(callsOf(content).map(({ id }) => [id, `Not run. ${cause}`])) : malformedCalls
}

function outOfTurns({ turn }: Agent, maxTurns = Number.POSITIVE_INFINITY): Ending | undefined {
  return turn.steps >= maxTurns ? { reason: 'max_turns', text: `Reached max turns (${maxTurns}).` } : undefined
}

function overBudget({ conversation, runtime }: Agent): Ending | undefined {
  const budget = runtime.options.maxBudgetUsd
  if (budget === undefined) return undefined
  const { spentUsd, unpriced } = conversation.ledger
  const text = unpriced
    ? `The budget cannot be kept: the price of ${unpriced.name} is unknown.`
    : `Exceeded the budget of $${budget}.`
  return unpriced || spentUsd >= budget ? { reason: 'budget_exhausted', text } : undefined
}
