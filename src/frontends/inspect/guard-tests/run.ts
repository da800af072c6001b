// Runs one case in a rehearsal of its own, so that no case depends on another.
import { UserError } from '../../../base/errors.ts'
import { isObject, type JsonObject } from '../../../base/schema.ts'
import type { HookEvent } from '../../../setup/hooks/events.ts'
import { describedCall } from '../explain/described-call.ts'
import { explain } from '../explain/explain.ts'
import { type HookReport, type Rehearsal, rehearse, type Stage } from '../explain/rehearsal.ts'
import type { GuardCase } from './cases.ts'

export interface CaseResult extends Partial<Observed> {
  name: string
  file: string
  line?: number
  expected: GuardCase['expect']
  /** Absent if the case passed. */
  failure?: string
}

interface Observed {
  actual: GuardCase['expect']
  reason: string
  hooks: HookReport[]
}

const STOPPING = { stop_hook_active: false, last_assistant_message: '', background_tasks: [], session_crons: [] }
/** What a real event always carries, and a case need not repeat. */
const USUAL_FIELDS: Partial<Record<HookEvent, JsonObject>> = {
  Stop: STOPPING,
  SubagentStop: { ...STOPPING, agent_type: 'general-purpose' },
  UserPromptSubmit: { prompt: '' },
  PostToolUse: { tool_response: {} },
  SessionStart: { source: 'startup' },
  PreCompact: { trigger: 'manual' },
}

export async function runCase(guardCase: GuardCase, { options, warn }: Stage): Promise<CaseResult> {
  const { file, line, expect, mode = options.permissionMode, agent = options.agent, env } = guardCase
  const result = { name: guardCase.name ?? nameOf(guardCase), file, line, expected: expect }
  const stage = { warn, options: { ...options, permissionMode: mode, agent, env: { ...options.env, ...env } } }
  try {
    const observed = await rehearse(stage, (rehearsal) => observe(rehearsal, guardCase))
    return { ...result, ...observed, failure: failureOf(guardCase, observed) }
  } catch (error) {
    if (!(error instanceof UserError)) throw error
    return { ...result, failure: error.message }
  }
}

async function observe(rehearsal: Rehearsal, { tool = '', event, input }: GuardCase): Promise<Observed> {
  if (!event) {
    const { decision, reason, hooks } = await explain(rehearsal, { tool, input, runHooks: true })
    return { actual: decision, reason, hooks }
  }
  const given = typeof input === 'string' ? { prompt: input } : input
  const { tool_name, tool_input } = { ...given } as JsonObject
  const call =
    typeof tool_name === 'string' && (isObject(tool_input) || typeof tool_input === 'string')
      ? describedCall(rehearsal.runtime.main, tool_name, tool_input).call
      : undefined
  const fields = { ...USUAL_FIELDS[event], ...given, ...(call && { tool_name: call.tool, tool_input: call.input }) }
  const { block, halt, context } = await rehearsal.fire(event, fields, { call })
  // Where the agent would stop, context from a hook keeps it going as a block does.
  const objection = /^(Subagent)?Stop$/.test(event) ? (block ?? context[0]) : (block ?? halt)
  const reason = objection ?? (context.join('\n') || 'No hook objects.')
  return { actual: objection === undefined ? 'allow' : 'block', reason, hooks: rehearsal.hooks }
}

function failureOf({ expect, reason: wanted }: GuardCase, { actual, reason, hooks }: Observed): string | undefined {
  if (actual !== expect) return `Expected ${expect}, but got ${actual}: ${reason}`
  if (wanted !== undefined && !reason.includes(wanted))
    return `Expected the reason to hold "${wanted}", but it is: ${reason}`
  // A guard that crashes lets the right calls through too, but it guards nothing.
  const broken = hooks.find(({ verdict }) => verdict === 'error' || verdict === 'timeout')
  return broken && `Got ${actual}, but a hook ${broken.verdict === 'error' ? 'failed' : 'timed out'}.`
}

function nameOf({ tool, event, input, expect }: GuardCase): string {
  return [`${expect}:`, tool ?? event, typeof input === 'object' ? JSON.stringify(input) : input]
    .filter(Boolean)
    .join(' ')
}
