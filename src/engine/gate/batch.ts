// Runs the calls of one reply: those that change nothing side by side, the others one after another.
import pLimit from 'p-limit'
import { positiveInteger } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { textBlock } from '../../models/blocks.ts'
import type { ToolUseBlock } from '../../models/types.ts'
import { isReadOnly } from '../../permissions/decide.ts'
import type { Agent } from '../agent/agent.ts'
import { deliverNotes } from '../context/notes.ts'
import { ABORTED, type Ending } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { refreshSetup } from '../session/reload.ts'
import { passGate } from './gate.ts'
import { failed, type Outcome } from './outcome.ts'
import { policyOf } from './policy.ts'
import { prepareCall } from './prepare.ts'
import { notingRepeat } from './repeats.ts'

const DEFAULT_CONCURRENCY = 10
const CHANGES_FOLDER = /\b(cd|pushd|popd)\b/

/**
 * Every call gets its result, whatever happens. Resolves to an ending if the turn must stop.
 * `unfit` says, by id, why a call must fail without running.
 */
export async function runCalls(
  agent: Agent,
  calls: readonly ToolUseBlock[],
  signal: AbortSignal,
  unfit: Readonly<Record<string, string>> = {},
): Promise<Ending | undefined> {
  // Looking at every skill and agent file is worth it only when one is about to be used.
  const usesDefinitions = calls.some(({ name }) => name === 'Skill' || name === 'Agent')
  await refreshSetup(agent.runtime, usesDefinitions ? undefined : 'settings')
  const limit = pLimit(
    positiveInteger(agent.runtime.setup.env, 'CLAUDE_CODE_MAX_TOOL_USE_CONCURRENCY') ?? DEFAULT_CONCURRENCY,
  )
  const finished: object[] = []
  let halt: Ending | undefined

  const settle = async (call: ToolUseBlock): Promise<Outcome> => {
    if (halt || signal.aborted) return failed('Not run: the turn was stopped first.')
    if (Object.hasOwn(unfit, call.id)) return failed(String(unfit[call.id]))
    // A bug in Reins fails this call alone, so that the conversation can go on.
    return passGate(agent, call, signal, calls.length === 1).catch((error) =>
      failed(`Reins could not handle this call: ${messageOf(error)}`),
    )
  }
  for (const group of await inGroups(agent, calls, signal)) {
    for (const { call, pending } of group.map((call) => ({ call, pending: limit(settle, call) }))) {
      const outcome = await pending
      halt ??= outcome.halt
      if (outcome.halt?.reason === 'tool_deferred') agent.history.defer(call)
      else finished.push(record(agent, call, outcome))
    }
  }
  if (halt?.reason === 'tool_deferred') return halt
  halt ??= signal.aborted ? ABORTED : await afterBatch(agent, finished, signal)
  deliverNotes(agent)
  return halt
}

function record(agent: Agent, call: ToolUseBlock, outcome: Outcome): object {
  const result = notingRepeat(agent.turn, call, outcome.result)
  const content = typeof result.content === 'string' ? textBlock(result.content).text : result.content
  const block = {
    type: 'tool_result',
    tool_use_id: call.id,
    content,
    ...(result.isError && { is_error: true }),
  } as const
  agent.turn.toolCalls++
  agent.emit({ type: 'tool_end', uuid: agent.history.addResult(block), call, result })
  return { tool_name: call.name, tool_input: call.input, tool_use_id: call.id, tool_response: content }
}

async function afterBatch(agent: Agent, finished: object[], signal: AbortSignal): Promise<Ending | undefined> {
  const { halt, block, context } = await fire(agent, 'PostToolBatch', { tool_calls: finished }, signal)
  agent.inbox.addAll(block === undefined ? context : [`A hook stopped the turn: ${block}`, ...context])
  const text = halt ?? block
  return text === undefined ? undefined : { reason: 'hook_stopped', text }
}

async function inGroups(agent: Agent, calls: readonly ToolUseBlock[], signal: AbortSignal): Promise<ToolUseBlock[][]> {
  if (calls.length === 1) return [[...calls]]
  const groups: ToolUseBlock[][] = []
  let shared: ToolUseBlock[] | undefined
  for (const call of calls) {
    const isShared = await mayRunBesideOthers(agent, call, signal).catch(() => false)
    if (isShared && shared) shared.push(call)
    else groups.push([call])
    shared = isShared ? groups.at(-1) : undefined
  }
  return groups
}

async function mayRunBesideOthers(agent: Agent, block: ToolUseBlock, signal: AbortSignal): Promise<boolean> {
  const prepared = await prepareCall(agent, block, signal)
  if ('fault' in prepared) return false
  const { call } = prepared
  const { access } = call
  if (call.tool === 'Agent') return true
  // These leave the files alone, but change what the next call may do or where it runs.
  if (
    call.tool === 'Skill' ||
    call.tool.endsWith('PlanMode') ||
    (access.kind === 'shell' && CHANGES_FOLDER.test(access.command))
  )
    return false
  return isReadOnly(call, policyOf(agent))
}
