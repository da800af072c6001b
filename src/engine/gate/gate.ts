// The one gate. Every tool call, built-in or MCP, at any depth, takes these steps:
// validate, pre-hooks, permission, checkpoint, run, post-hooks, cap the output.
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../models/blocks.ts'
import type { ToolUseBlock } from '../../models/types.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import type { Ending } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { beforeChange } from '../undo.ts'
import { authorise } from './authorise.ts'
import { capped } from './cap.ts'
import { followUp } from './follow-up.ts'
import { failed, type Outcome } from './outcome.ts'
import { hookFields, type PreparedCall, prepareCall, withInput } from './prepare.ts'
import { chargeScriptCaps } from './script-caps.ts'

/** `mayDefer`: a hook may put this call off until the conversation is resumed. Only a reply's sole call can be. */
export async function passGate(
  agent: Agent,
  block: ToolUseBlock,
  signal: AbortSignal,
  mayDefer = false,
): Promise<Outcome> {
  const asked = await prepareCall(agent, block, signal)
  if ('fault' in asked) return failed(asked.fault)
  agent.emit({ type: 'tool_start', call: blockOf(asked), title: asked.title, access: asked.call.access })

  const verdict = await fire(agent, 'PreToolUse', hookFields(asked), signal, asked.call)
  agent.inbox.addAll(verdict.context)
  const halt = verdict.halt === undefined ? undefined : ({ reason: 'hook_stopped', text: verdict.halt } as const)
  const objection = verdict.block ?? verdict.halt
  if (objection !== undefined) return refused(agent, asked, `A hook refused this call: ${objection}`, halt)
  if (verdict.permission?.behavior === 'defer' && mayDefer && !agent.parent && !agent.runtime.options.interactive) {
    return failed('Deferred.', { reason: 'tool_deferred', call: block, text: '' })
  }
  const proposed = verdict.updatedInput ? withInput(asked, verdict.updatedInput) : asked
  if ('fault' in proposed) return failed(`A hook changed this call. ${proposed.fault}`)

  const permit = await authorise(agent, proposed, verdict, signal)
  if (signal.aborted) return failed('Not run: the user interrupted.')
  if (!permit.allowed) return refused(agent, proposed, permit.reason, permit.halt)
  const { prepared } = permit
  const { access } = prepared.call
  const overCap = access.kind === 'shell' && chargeScriptCaps(agent.runtime, access.command)
  if (overCap) return refused(agent, prepared, overCap)

  if (!permit.readOnly) await beforeChange(agent, access)
  const before = { at: performance.now(), cwd: agent.workspace.cwd }
  const finish = async (result: ToolResult, stop: AbortSignal): Promise<Outcome> => {
    const outcome = await followUp(agent, prepared, result, before, stop)
    return { ...outcome, result: capped(agent, prepared, outcome.result) }
  }
  const result = await run(prepared)
  if (!result.unfinished) return finish(result, signal)
  const { result: later, ending } = result.unfinished
  const finished = later.catch(errorResult).then((late) => finish(late, ending.signal))
  return asTask(agent, prepared, finished, ending)
}

/** For a call that has outlasted its wait, such as a slow MCP tool. */
function asTask(agent: Agent, prepared: PreparedCall, finished: Promise<Outcome>, ending: AbortController): Outcome {
  const { id } = agent.tasks.start({
    type: 'mcp_task',
    description: prepared.call.tool,
    callId: prepared.id,
    ending: finished.then(({ result }) => ({
      status: result.isError ? 'failed' : 'completed',
      // Post-hooks do not run for a stopped call, so its result must not reach the model.
      summary: ending.signal.aborted ? 'The call was stopped.' : textOf(result.content),
    })),
    stop: () => ending.abort(),
  })
  const content = `The call is still running, now as background task ${id}. Its result will reach you when it ends.`
  return { result: { content } }
}

async function run({ tool, call, context }: PreparedCall): Promise<ToolResult> {
  try {
    return await tool.run(call.input, context)
  } catch (error) {
    return errorResult(error)
  }
}

function errorResult(error: unknown): ToolResult {
  return { content: messageOf(error), isError: true }
}

function refused(agent: Agent, prepared: PreparedCall, reason: string, halt?: Ending): Outcome {
  const call = blockOf(prepared)
  agent.runtime.main.turn.denials.push(call)
  agent.emit({ type: 'denied', call, reason })
  return failed(reason, halt)
}

function blockOf({ id, call }: PreparedCall): ToolUseBlock {
  return { type: 'tool_use', id, name: call.tool, input: call.input }
}
