// The two ways of handing work to a subagent: the Agent tool, and a skill with `context: fork`.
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

const MAX_REPORT_CHARS = 32_000

export async function delegate(parent: Agent, input: Delegation, { callId, signal }: ToolContext): Promise<ToolResult> {
  const { description, prompt, model } = input
  if (!prompt.trim()) throw new UserError('The prompt is empty.')
  const definition = agentNamed(parent.runtime.setup, input.subagent_type)
  const task = { definition, prompt, model, callId, isolated: (input.isolation ?? definition.isolation) === 'worktree' }
  const mayDetach = !isOn(parent.runtime.setup.env, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS')
  if (mayDetach && (definition.background || input.run_in_background !== false))
    return inBackground(parent, task, description)

  const { id, report } = startSubagent(parent, task, signal)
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
  return { content: describe(finished), details, isError: hasFailed(finished) }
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
  const report = await startSubagent(parent, { ...task, definition, model: skill.model, isolated }, signal).report
  return { kind: hasFailed(report) ? 'failed' : 'forked', text: describe(report) }
}

function inBackground(parent: Agent, task: SubagentTask, description: string): ToolResult {
  const controller = new AbortController()
  const { id, report } = startSubagent(parent, task, controller.signal)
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
