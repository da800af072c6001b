// Takes a call through the gate's steps up to the decision, and no further.
import type { JsonObject } from '../../../base/schema.ts'
import { askHooks, judge, type Permit, permitAfter, questionOf } from '../../../engine/gate/authorise.ts'
import { modeOf } from '../../../engine/gate/policy.ts'
import { hookFields, type PreparedCall, withInput } from '../../../engine/gate/prepare.ts'
import type { HookVerdict } from '../../../extensions/hooks/types.ts'
import type { Decision } from '../../../permissions/types.ts'
import type { Behavior, PermissionMode, Rule } from '../../../setup/types.ts'
import { describedCall } from './described-call.ts'
import type { HookReport, Rehearsal } from './rehearsal.ts'

export interface Question {
  tool: string
  input?: string | JsonObject
  runHooks: boolean
}

export interface RuleReport {
  text: string
  behavior: Behavior
  scope: string
  file: string
  line?: number
}

export interface Explanation {
  decision: Behavior
  reason: string
  rule?: RuleReport
  tool: string
  /** As it would run: with absolute paths, and with any change that a hook has made. */
  input: JsonObject
  mode: PermissionMode
  readOnly: boolean
  parts: { text: string; decision: Behavior; reason: string; rule?: RuleReport }[]
  hooks: HookReport[]
  /** Allow rules that would spare the question. */
  suggestions: string[]
}

export async function explain(rehearsal: Rehearsal, { tool, input, runHooks }: Question): Promise<Explanation> {
  const { main } = rehearsal.runtime
  const skipped = runHooks ? undefined : '--run-hooks runs it'
  const asked = describedCall(main, tool, input)
  const verdict = await rehearsal.fire('PreToolUse', hookFields(asked), { call: asked.call, skipped })
  const changed = verdict.updatedInput ? withInput(asked, verdict.updatedInput) : asked
  let prepared = 'fault' in changed ? asked : changed

  let decision = await judge(main, prepared, verdict)
  const objection = verdict.block ?? verdict.halt
  if (objection !== undefined) decision = overruled(decision, 'deny', `A hook refused this call: ${objection}`)
  else if ('fault' in changed) decision = overruled(decision, 'deny', `A hook changed this call. ${changed.fault}`)
  const permit =
    decision.behavior === 'ask' ? await permitOfHooks(rehearsal, prepared, decision, verdict, skipped) : undefined
  if (permit && !permit.allowed) decision = overruled(decision, 'deny', permit.reason)
  if (permit?.allowed) {
    decision = overruled(decision, 'allow', 'A PermissionRequest hook allows it.')
    prepared = permit.prepared
  }
  if (decision.behavior !== 'deny') {
    await rehearsal.fire('PostToolUse', hookFields(prepared), { call: prepared.call, skipped: 'it follows the call' })
  }

  const { behavior, reason, rule, readOnly, parts = [], suggestions } = decision
  return {
    decision: behavior,
    reason,
    rule: reportOf(rule),
    tool: prepared.call.tool,
    input: prepared.call.input,
    mode: modeOf(main),
    readOnly,
    parts: parts.map((part) => ({
      text: part.text,
      decision: part.behavior,
      reason: part.reason,
      rule: reportOf(part.rule),
    })),
    hooks: rehearsal.hooks,
    suggestions: behavior === 'ask' ? suggestions.map(({ text }) => text) : [],
  }
}

/** Rules that a hook wants added are left unsaved. */
async function permitOfHooks(
  { runtime: { main }, fire }: Rehearsal,
  prepared: PreparedCall,
  decision: Decision,
  earlier: HookVerdict,
  skipped?: string,
): Promise<Permit | undefined> {
  const answer = await askHooks(main, questionOf(main, prepared, decision), earlier, (fields) =>
    fire('PermissionRequest', fields, { call: prepared.call, skipped }),
  )
  return answer && permitAfter(main, prepared, answer)
}

function overruled(decision: Decision, behavior: Behavior, reason: string): Decision {
  return { ...decision, behavior, reason, rule: undefined }
}

function reportOf(rule: Rule | undefined): RuleReport | undefined {
  if (!rule) return undefined
  const { scope, file, line } = rule.origin
  return { text: rule.text, behavior: rule.behavior, scope, file, line }
}
