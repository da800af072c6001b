// One turn of the main agent, from a prompt to its result.
import { positiveInteger } from '../../base/env.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import { textOf } from '../../models/blocks.ts'
import { type Agent, newTurn } from '../agent/agent.ts'
import { brief } from '../context/briefing.ts'
import type { Ending, Prompt, TurnResult } from '../events.ts'
import { runCalls } from '../gate/batch.ts'
import { fire } from '../hooks/fire.ts'
import { runLoop } from '../loop.ts'
import { refreshSetup } from '../session/reload.ts'
import { warn } from '../session/runtime.ts'
import type { Session } from '../session/session.ts'
import { afterChanges } from '../undo.ts'
import { Closing } from './closing.ts'
import { slashCommandIn, takePrompt } from './prompt.ts'

const INTERRUPTED = 'The user interrupted you. Do not go on with that work unless they ask.'

/** Without a prompt, the model answers what has reached its inbox. Never rejects. */
export async function runTurn(session: Session, prompt: Prompt | undefined, signal: AbortSignal): Promise<TurnResult> {
  const began = performance.now()
  const agent = session.runtime.main
  const { ledger } = agent.conversation
  const apiBefore = ledger.apiDurationMs
  agent.turn = newTurn(textOf(prompt?.content ?? 'background work'), prompt?.uuid)
  agent.emit({ type: 'turn_start' })

  const ending = await conduct(session, prompt && { ...prompt, uuid: agent.turn.id }, signal).catch(asEnding)
  if (ending.reason === 'aborted') agent.inbox.add({ text: INTERRUPTED })
  if (ending.reason === 'api_error')
    await fire(agent, 'StopFailure', { error: errorName(ending.failure), error_details: ending.text })
  await afterChanges(agent)
  const { steps, toolCalls, stopReason, usage, denials } = agent.turn
  const apiDurationMs = Math.round(ledger.apiDurationMs - apiBefore)
  return {
    ending,
    steps,
    toolCalls,
    stopReason,
    usage,
    denials,
    apiDurationMs,
    durationMs: Math.round(performance.now() - began),
  }
}

/** The name that hooks and hosts know a failure by. */
export function errorName({ kind }: { kind: string }): string {
  return kind === 'context_overflow' ? 'invalid_request' : kind
}

async function conduct(session: Session, prompt: Prompt | undefined, signal: AbortSignal): Promise<Ending> {
  const { runtime } = session
  await refreshSetup(runtime)
  const command = prompt && slashCommandIn(prompt)
  const local = command && (await (await import('./commands.ts')).runBuiltIn(session, command, signal))
  if (local) return local

  const agent = runtime.main
  const early =
    (await runDeferred(agent, signal)) ??
    (prompt && (await takePrompt(agent, await withShellOutput(agent, prompt, signal), signal)))
  // Only a forked skill completes this early. Its report is the turn's answer, so Stop hooks have their say on it.
  const ending = early?.reason === 'completed' ? await new Closing(agent, signal).stop(early.text) : early
  if (ending) return ending
  if (!agent.history.prefix) await brief(agent)
  const maxTurns =
    runtime.options.maxTurns ??
    positiveInteger(runtime.setup.env, 'CLAUDE_CODE_MAX_TURNS') ??
    agent.definition?.maxTurns
  return runLoop(agent, { signal, maxTurns, steer: () => steer(agent, session.takeSteering(), signal) })
}

async function steer(agent: Agent, prompts: readonly Prompt[], signal: AbortSignal): Promise<void> {
  for (const prompt of prompts) {
    const refusal = await takePrompt(agent, prompt, signal)
    if (refusal) warn(agent.runtime, refusal.text)
  }
}

async function runDeferred(agent: Agent, signal: AbortSignal): Promise<Ending | undefined> {
  const call = agent.history.deferred
  agent.history.deferred = undefined
  return call && runCalls(agent, [call], signal)
}

async function withShellOutput(agent: Agent, prompt: Prompt, signal: AbortSignal): Promise<Prompt> {
  return prompt.shell ? (await import('./user-shell.ts')).runUserCommand(agent, prompt, signal) : prompt
}

function asEnding(error: unknown): Ending {
  if (error instanceof UserError) return { reason: 'local', failed: true, text: error.message }
  return { reason: 'crashed', text: `Reins failed: ${error instanceof Error ? error.stack : messageOf(error)}` }
}
