// Gets the agent's next reply into its history, making room first if the window is nearly full.
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../models/blocks.ts'
import type { ModelOutcome, ModelProgress, Reply } from '../../models/types.ts'
import { type Agent, modelOf } from '../agent/agent.ts'
import { isNearlyFull, mayCompact } from '../context/window.ts'
import { addUsage } from '../conversation/ledger.ts'
import { ABORTED, type Ending } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { waiting } from '../undo.ts'
import { LookAhead } from './look-ahead.ts'

/** For one request that overflows. Each keeps less than the one before. */
const MAX_COMPACTIONS = 3

export async function nextReply(agent: Agent, signal: AbortSignal): Promise<Reply | Ending> {
  if (isNearlyFull(agent)) await compactBy(agent, 0, signal)
  let outcome = await waiting(agent, send(agent, signal))
  for (let overflows = 1; await madeRoomAfter(agent, outcome, overflows, signal); overflows++) {
    outcome = await waiting(agent, send(agent, signal))
  }
  if (outcome.ok) return record(agent, outcome.reply, signal)
  const { failure } = outcome
  agent.turn.stopReason = undefined
  return failure.kind === 'aborted' ? ABORTED : { reason: 'api_error', failure, text: failure.message }
}

async function madeRoomAfter(
  agent: Agent,
  outcome: ModelOutcome,
  overflows: number,
  signal: AbortSignal,
): Promise<boolean> {
  if (outcome.ok || outcome.failure.kind !== 'context_overflow') return false
  learnWindow(agent, outcome.failure.contextWindow)
  // A first prompt that is too long is refused: the model would answer a summary of it, and the user would not know.
  const hasPast = agent.history.items.some(({ kind }) => kind === 'reply' || kind === 'summary')
  return overflows <= MAX_COMPACTIONS && hasPast && mayCompact(agent) && compactBy(agent, overflows, signal)
}

function send(agent: Agent, signal: AbortSignal): Promise<ModelOutcome> {
  const { runtime, history, turn } = agent
  const lookAhead = new LookAhead(agent)
  const outcome = runtime.models.ask(modelOf(agent), {
    system: history.prefix?.system ?? '',
    tools: history.prefix?.tools ?? [],
    messages: history.messages,
    effort: turn.effort ?? agent.effort,
    thinkingBudget: agent.thinkingBudget,
    fallbacks: runtime.fallbacks,
    batchMs: runtime.host.frameMs,
    signal,
    onProgress(progress: ModelProgress): void {
      if (progress.type === 'stream') lookAhead.see(progress.event)
      agent.emit(progress.type === 'notice' ? { ...progress, level: 'warning' } : progress)
    },
  })
  return outcome.finally(() => lookAhead.stop())
}

async function record(agent: Agent, reply: Reply, signal: AbortSignal): Promise<Reply> {
  const { turn, history } = agent
  // Some servers tell their window only with a reply.
  if (reply.model.name === modelOf(agent).name) learnWindow(agent, reply.model.contextWindow)
  // A fallback model answered. It serves the rest of the turn, so that its cache and its thinking stay valid.
  else turn.model = reply.model
  turn.steps++
  turn.stopReason = reply.stopReason
  addUsage(turn.usage, reply.usage)
  const uuid = history.addReply(reply, agent.model.name)
  const delta = textOf(reply.content)
  const fields = { turn_id: turn.id, message_id: reply.id, index: 0, final: true, delta }
  const shown =
    delta && !agent.parent ? (await fire(agent, 'MessageDisplay', fields, signal)).output.displayContent : undefined
  agent.emit({ type: 'reply', uuid, reply, displayText: typeof shown === 'string' ? shown : undefined })
  return reply
}

async function compactBy(agent: Agent, overflows: number, signal: AbortSignal): Promise<boolean> {
  const { compact } = await import('../context/compaction.ts')
  const refusal = await compact(agent, { trigger: 'auto', overflows }, signal).catch(messageOf)
  if (refusal && !signal.aborted) agent.emit({ type: 'notice', level: 'warning', text: refusal })
  return refusal === undefined
}

function learnWindow(agent: Agent, contextWindow: number | undefined): void {
  const holder = agent.turn.model ? agent.turn : agent
  if (contextWindow && contextWindow !== modelOf(agent).contextWindow)
    holder.model = { ...modelOf(agent), contextWindow }
}
