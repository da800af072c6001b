// The ways of handing work to a subagent: the Agent tool, SendMessage, and a skill with `context: fork`.
import { setMaxListeners } from 'node:events'
import { isOn } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { headAndTail } from '../../base/text.ts'
import { agentNamed } from '../../extensions/agents/available.ts'
import { textBlock } from '../../models/blocks.ts'
import type { Skill } from '../../setup/types.ts'
import type { ToolContext, ToolResult } from '../../tools/types.ts'
import type { SkillUse } from '../skills/use.ts'
import type { Agent } from './agent.ts'
import { type SubagentReport, type SubagentTask, startSubagent } from './subagent.ts'

interface Delegation {
  description: string
  prompt: string
  subagent_type?: string
  model?: string
  run_in_background?: boolean
  isolation?: 'worktree'
}

export interface Assignment extends SubagentTask {
  description: string
  inBackground: boolean
}

const MAX_REPORT_CHARS = 32_000

export async function delegate(parent: Agent, input: Delegation, { callId, signal }: ToolContext): Promise<ToolResult> {
  const { description, prompt, model } = input
  const { setup } = parent.runtime
  const definition = agentNamed(setup, input.subagent_type)
  const isolated = (input.isolation ?? definition.isolation) === 'worktree'
  const mayDetach = !isOn(setup.env, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS')
  const inBackground = mayDetach && (definition.background || input.run_in_background !== false)
  return assign(parent, { definition, prompt, model, callId, isolated, description, inBackground }, signal)
}

/** It goes on as it ran before: in the same worktree, and in the background if it was. Its definition is read anew. */
export async function resumeSubagent(
  parent: Agent,
  { to, message }: { to: string; message: string },
  { callId, signal }: ToolContext,
): Promise<ToolResult> {
  const earlier = parent.finished.get(to)
  if (!earlier) {
    const ids = [...parent.finished.keys()].join(', ') || 'none'
    throw new UserError(`No subagent with the id "${to}" has finished in this run. Those that have: ${ids}.`)
  }
  const definition = agentNamed(parent.runtime.setup, earlier.definition.name)
  return assign(parent, { ...earlier, definition, prompt: message, callId, resumedId: to }, signal)
}

async function assign(parent: Agent, task: Assignment, signal: AbortSignal): Promise<ToolResult> {
  const { definition, prompt } = task
  if (!prompt.trim()) throw new UserError('The prompt is empty.')
  if (task.inBackground) return runInBackground(parent, task)

  const { id, report } = start(parent, task, signal)
  const finished = await report
  const { agent, durationMs, worktree } = finished
  const details = {
    status: 'completed',
    agentId: id,
    agentType: definition.name,
    prompt,
    content: [textBlock(finished.text)],
    resolvedModel: agent.model.id,
    totalToolUseCount: agent.turn.toolCalls,
    totalDurationMs: durationMs,
    totalTokens: agent.history.tokens,
    usage: agent.turn.usage,
    worktreePath: worktree?.path,
    worktreeBranch: worktree?.branch,
  }
  const mayResume = parent.history.prefix?.tools.some(({ name }) => name === 'SendMessage')
  const content = `${describe(finished)}${mayResume ? `\n\n(Subagent id: ${id})` : ''}`
  return { content, details, isError: hasFailed(finished) }
}

/** It is in `finished` only while it does not run, so that two runs never write to one transcript. */
function start(parent: Agent, task: Assignment, signal: AbortSignal): ReturnType<typeof startSubagent> {
  const { id, report } = startSubagent(parent, task, signal)
  parent.finished.delete(id)
  report.then(
    ({ worktree }) => parent.finished.set(id, { ...task, worktree }),
    () => parent.finished.set(id, task),
  )
  return { id, report }
}

export async function runForked(
  parent: Agent,
  skill: Skill,
  task: Pick<SubagentTask, 'prompt' | 'rules' | 'callId'>,
  signal: AbortSignal,
): Promise<SkillUse> {
  const named = agentNamed(parent.runtime.setup, skill.forkAgent)
  const definition = { ...named, effort: skill.effort ?? named.effort }
  const isolated = definition.isolation === 'worktree'
  const report = await startSubagent(
    parent,
    { ...task, definition, model: skill.model, isolated, hasMentions: true },
    signal,
  ).report
  return { kind: hasFailed(report) ? 'failed' : 'forked', text: describe(report) }
}

function runInBackground(parent: Agent, task: Assignment): ToolResult {
  const { description } = task
  const controller = new AbortController()
  // Any number of calls, hooks and subagents may listen at once.
  setMaxListeners(0, controller.signal)
  const { id, report } = start(parent, task, controller.signal)
  const ending = report.then((finished) => ({
    status: hasFailed(finished) ? ('failed' as const) : ('completed' as const),
    summary: headAndTail(describe(finished), MAX_REPORT_CHARS),
  }))
  parent.tasks.start({
    id,
    type: 'local_agent',
    description,
    callId: task.callId,
    ending,
    stop: () => controller.abort(),
  })
  return {
    content: `Started as background task ${id}. Its report will reach you by itself: do other work, or end your reply to wait for it.`,
    details: { status: 'async_launched', isAsync: true, agentId: id, description, prompt: task.prompt },
  }
}

function hasFailed({ ending }: SubagentReport): boolean {
  return ending.reason !== 'completed' && ending.reason !== 'max_turns'
}

function describe({ ending, text, worktree }: SubagentReport): string {
  const cutShort = ending.reason !== 'completed' && `The subagent did not finish: ${ending.text}`
  const kept =
    worktree &&
    `Its work is in the worktree ${worktree.path}${worktree.branch ? `, on the branch ${worktree.branch}` : ''}.`
  return [text, cutShort, kept].filter(Boolean).join('\n\n') || 'The subagent ended without a report.'
}
