// Decides after each step whether the agent is done, or tells it why it must go on.

import { NEVER_MS, within } from '../../base/async.ts'
import { duration, positiveInteger } from '../../base/env.ts'
import { callsOf, textOf } from '../../models/blocks.ts'
import type { Reply } from '../../models/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Ending } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { warn } from '../session/runtime.ts'

const MAX_CONTINUATIONS = 3
const DEFAULT_STOP_BLOCK_CAP = 8
const DEFAULT_OUTPUT_ATTEMPTS = 5

export class Closing {
  /** The start of an answer that hit the output limit. */
  private pieces: string[] = []
  /** Since the agent last did any work. */
  private stopBlocks = 0
  private wasBlocked = false
  private wasNudged = false

  constructor(
    private readonly agent: Agent,
    private readonly signal: AbortSignal,
  ) {}

  /** `undefined` to go round again. */
  async after(reply: Reply): Promise<Ending | undefined> {
    const { turn, outputSchema, inbox } = this.agent
    const text = [...this.pieces, textOf(reply.content, '')].join('')
    if (reply.stopReason === 'refusal') return { reason: 'refusal', text: text || 'The model declined to answer.' }
    if (turn.output) return this.stop(JSON.stringify(turn.output.value))
    if (callsOf(reply.content).length > 0) {
      this.pieces = []
      this.stopBlocks = 0
      return this.outOfAttempts()
    }
    if (reply.stopReason === 'pause_turn') return undefined
    if (reply.stopReason === 'max_tokens' || reply.stopReason === 'model_context_window_exceeded')
      return this.cutOff(reply, text)
    this.pieces = []
    await awaitReports(this.agent, this.signal)
    if (inbox.isUrgent) return undefined
    if (!outputSchema) return text === '' && !this.wasNudged ? this.nudge() : this.stop(text)
    turn.outputAttempts++
    inbox.add({ text: 'Hand over your answer now, by calling StructuredOutput.' })
    return this.outOfAttempts()
  }

  private nudge(): undefined {
    this.wasNudged = true
    this.agent.inbox.add({ text: 'Your reply was empty. Go on, or give your answer.' })
    return undefined
  }

  private cutOff(reply: Reply, text: string): Ending | undefined {
    if (this.pieces.length === MAX_CONTINUATIONS) {
      const message = `The answer kept hitting the model's output limit. So far:\n${text}`
      return { reason: 'api_error', failure: { kind: 'unknown', message }, text: message }
    }
    this.pieces.push(textOf(reply.content, ''))
    if (reply.stopReason === 'model_context_window_exceeded') this.agent.history.tokens = Number.POSITIVE_INFINITY
    this.agent.inbox.add({
      text: 'Your reply hit the output limit, and any unfinished tool call in it was dropped. Go on from where it stopped, in smaller pieces.',
    })
    return undefined
  }

  private outOfAttempts(): Ending | undefined {
    const { turn, runtime } = this.agent
    const limit = positiveInteger(runtime.setup.env, 'MAX_STRUCTURED_OUTPUT_RETRIES') ?? DEFAULT_OUTPUT_ATTEMPTS
    if (turn.outputAttempts < limit) return undefined
    return { reason: 'structured_output_retry_exhausted', text: `No answer fitted the schema in ${limit} attempts.` }
  }

  /** Fires the Stop hooks on an answer. `undefined` if one of them sends the agent back to work. */
  async stop(text: string): Promise<Ending | undefined> {
    const { agent } = this
    const { tag, turn, tasks, history, inbox } = agent
    const fields = {
      stop_hook_active: this.wasBlocked,
      last_assistant_message: text,
      background_tasks: tasks.running().map(({ id, type, status, description }) => ({ id, type, status, description })),
      session_crons: [],
      ...(tag && { agent_type: tag.type, agent_transcript_path: history.transcript.path }),
    }
    const { halt, block, context } = await fire(agent, tag ? 'SubagentStop' : 'Stop', fields, this.signal)
    if (halt) agent.emit({ type: 'notice', level: 'warning', text: halt })
    const demands = block === undefined ? context : [`A hook says that you are not done: ${block}`, ...context]
    if (halt !== undefined || demands.length === 0 || this.hasBlockedTooOften())
      return { reason: 'completed', text, structuredOutput: turn.output?.value }
    this.stopBlocks++
    this.wasBlocked = true
    turn.output = undefined
    inbox.addAll(demands)
    return undefined
  }

  private hasBlockedTooOften(): boolean {
    const { env } = this.agent.runtime.setup
    const name = 'CLAUDE_CODE_STOP_HOOK_BLOCK_CAP'
    const cap = positiveInteger(env, name) ?? DEFAULT_STOP_BLOCK_CAP
    if (env[name] === '0' || this.stopBlocks < cap) return false
    this.agent.emit({
      type: 'notice',
      level: 'warning',
      text: `A Stop hook has blocked ${cap} times, so the turn ends anyway.`,
    })
    return true
  }
}

/** A subagent or a headless run has no later turn in which to hear from its background agents, so it waits for one. */
async function awaitReports({ inbox, tasks, parent, runtime }: Agent, signal: AbortSignal): Promise<void> {
  const isAwaited = (): boolean =>
    !inbox.isUrgent && !signal.aborted && tasks.running().some(({ type }) => type !== 'local_bash')
  if (!(parent || runtime.options.oneShot) || !isAwaited()) return
  const name = 'CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS'
  const limit = parent ? NEVER_MS : duration(runtime.setup.env, name, NEVER_MS)
  const wait = async (): Promise<void> => {
    while (isAwaited()) await inbox.nextNote(signal)
  }
  await within(wait(), limit)
  if (isAwaited()) warn(runtime, `Background work has not ended within ${limit} ms (${name}), so it is stopped.`)
}
