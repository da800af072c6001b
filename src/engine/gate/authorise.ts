// The gate's permission step: rules first, then PermissionRequest hooks, then whoever can be asked.
import { unlessAborted } from '../../base/async.ts'
import { messageOf } from '../../base/errors.ts'
import { isInside } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { HookVerdict } from '../../extensions/hooks/types.ts'
import { decide } from '../../permissions/decide.ts'
import type { Call, Decision } from '../../permissions/types.ts'
import type { Agent } from '../agent/agent.ts'
import { ABORTED, type ApprovalAnswer, type Ending, type PermissionUpdate } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { applyUpdates } from '../session/grants.ts'
import { waiting } from '../undo.ts'
import { modeOf, policyOf, workingDirs } from './policy.ts'
import { type PreparedCall, withInput } from './prepare.ts'

export type Permit =
  { allowed: true; prepared: PreparedCall; readOnly: boolean } | { allowed: false; reason: string; halt?: Ending }

type Question = PreparedCall & { decision: Decision; suggestions: PermissionUpdate[] }

export async function authorise(
  agent: Agent,
  prepared: PreparedCall,
  verdict: HookVerdict,
  signal: AbortSignal,
): Promise<Permit> {
  const decision = await judge(agent, prepared, verdict)
  if (decision.behavior === 'allow') return { allowed: true, prepared, readOnly: decision.readOnly }
  if (decision.behavior === 'deny') return { allowed: false, reason: `Permission denied. ${decision.reason}` }

  const fireRequest = (fields: JsonObject): Promise<HookVerdict> =>
    fire(agent, 'PermissionRequest', fields, signal, prepared.call)
  const question = questionOf(agent, prepared, decision)
  const isNowAllowed = async (): Promise<boolean> => (await judge(agent, prepared, verdict)).behavior === 'allow'
  const answer =
    (await askHooks(agent, question, verdict, fireRequest)) ?? (await askHost(agent, question, signal, isNowAllowed))
  if (answer.behavior === 'allow') await applyUpdates(agent.runtime, answer.updatedPermissions ?? [])
  return permitAfter(agent, prepared, answer)
}

export function questionOf(agent: Agent, prepared: PreparedCall, decision: Decision): Question {
  return { ...prepared, decision, suggestions: suggestionsFor(agent, prepared, decision) }
}

/** An approval may change the call, and deny rules hold for what it has become. */
export async function permitAfter(agent: Agent, prepared: PreparedCall, answer: ApprovalAnswer): Promise<Permit> {
  if (answer.behavior === 'deny') {
    return {
      allowed: false,
      reason: answer.message || 'The user refused this call.',
      halt: answer.interrupt ? ABORTED : undefined,
    }
  }
  const approved = answer.updatedInput ? withInput(prepared, answer.updatedInput) : prepared
  if ('fault' in approved) return { allowed: false, reason: `The approval changed this call. ${approved.fault}` }
  const recheck = await decide(approved.call, policyOf(agent))
  if (recheck.behavior === 'deny') return { allowed: false, reason: `Permission denied. ${recheck.reason}` }
  return { allowed: true, prepared: approved, readOnly: recheck.readOnly }
}

/** What the rules and the PreToolUse hooks say together. A hook can spare a question, but never lift a rule. */
export async function judge(
  agent: Agent,
  { call }: PreparedCall,
  { permission, updatedInput }: Pick<HookVerdict, 'permission' | 'updatedInput'>,
): Promise<Decision> {
  const policy = policyOf(agent)
  const stray = strayEdit(agent, call)
  if (stray) return { behavior: 'deny', reason: stray, suggestions: [], readOnly: false }
  const asksNobody = policy.mode === 'dontAsk'
  // dontAsk turns each question into a denial. A hook may answer the question, so it is first asked in default mode.
  const ruled = await decide(call, asksNobody && permission ? { ...policy, mode: 'default' } : policy)
  if (!permission || ruled.behavior === 'deny') return ruled
  if (permission.behavior !== 'allow') {
    const reason = permission.reason ?? 'A hook wants this call confirmed.'
    return {
      ...ruled,
      behavior: asksNobody ? 'deny' : 'ask',
      reason,
      rule: undefined,
      insistent: true,
      suggestions: [],
    }
  }
  const isSettled =
    call.access.kind === 'question' ? updatedInput !== undefined && !isForUserAlone(call) : !ruled.insistent
  if (isSettled) return { ...ruled, behavior: 'allow', reason: permission.reason ?? 'A hook allows it.' }
  return asksNobody ? { ...ruled, behavior: 'deny' } : ruled
}

/** The PermissionRequest hooks' answer, if they give one that counts. `earlier` is what the PreToolUse hooks said. */
export async function askHooks(
  agent: Agent,
  question: Question,
  earlier: HookVerdict,
  fireRequest: (fields: JsonObject) => Promise<HookVerdict>,
): Promise<ApprovalAnswer | undefined> {
  const { call, suggestions } = question
  const fields = { tool_name: call.tool, tool_input: call.input, permission_suggestions: suggestions }
  const { block, halt, permission, updatedInput, output } = await fireRequest(fields)
  const objection = block ?? halt
  if (objection !== undefined) {
    return {
      behavior: 'deny',
      message: `A hook refused this call: ${objection}`,
      interrupt: halt !== undefined || output.interrupt === true,
    }
  }
  // What one hook wants confirmed, another cannot wave through.
  const needsPerson = earlier.permission?.behavior === 'ask' || isForUserAlone(call)
  if (permission?.behavior !== 'allow' || needsPerson) return undefined
  // An ask rule binds input that a hook has made up, too.
  if (updatedInput && (await meetsAskRule(agent, question, updatedInput))) return undefined
  return {
    behavior: 'allow',
    updatedInput,
    updatedPermissions: output.updatedPermissions as PermissionUpdate[] | undefined,
  }
}

async function askHost(
  agent: Agent,
  question: Question,
  signal: AbortSignal,
  isNowAllowed: () => Promise<boolean>,
): Promise<ApprovalAnswer> {
  const { id, tool, call, title, context, decision, suggestions } = question
  const { host } = agent.runtime
  if (!host.approve)
    return { behavior: 'deny', message: `Permission denied: nobody is here to approve it. ${decision.reason}` }
  const diff = await tool.preview?.(call.input, context)
  const request = { callId: id, ...call, title, decision, suggestions, diff, subagent: agent.tag }
  const answer = host
    .approve(request, signal, isNowAllowed)
    .catch((error): ApprovalAnswer => ({ behavior: 'deny', message: `The approval failed: ${messageOf(error)}` }))
  return (await waiting(agent, unlessAborted(answer, signal))) ?? { behavior: 'deny' }
}

/** Its task often names files by their paths in the main checkout, which an isolated subagent must leave alone. */
function strayEdit(agent: Agent, { access }: Call): string | undefined {
  const { parent, workspace, runtime, memory } = agent
  if (access.kind !== 'edit' || !parent || workspace.root === runtime.main.workspace.root) return undefined
  const isOwn = [workspace.root, memory?.directory].some((folder) => folder && isInside(folder, access.path))
  if (isOwn || !isInside(runtime.setup.places.projectRoot, access.path)) return undefined
  return `That file is in the main checkout. Work on its copy in your worktree, ${workspace.root}.`
}

/** A server may insist that a person approves each call of a tool. */
function isForUserAlone({ tool, access }: Call): boolean {
  return access.kind === 'question' && tool.startsWith('mcp__')
}

async function meetsAskRule(agent: Agent, prepared: PreparedCall, input: JsonObject): Promise<boolean> {
  const changed = withInput(prepared, input)
  return !('fault' in changed) && (await decide(changed.call, policyOf(agent))).rule?.behavior === 'ask'
}

/** Approval of edits lasts for the session; other rules are saved in the project's local settings. */
function suggestionsFor(
  agent: Agent,
  { call }: PreparedCall,
  { insistent, suggestions }: Decision,
): PermissionUpdate[] {
  if (insistent) return []
  const { access } = call
  if (
    access.kind === 'edit' &&
    modeOf(agent) === 'default' &&
    workingDirs(agent).some((dir) => isInside(dir, access.path))
  ) {
    return [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }]
  }
  const rules = suggestions.map(({ tool, specifier }) => ({ toolName: tool, ruleContent: specifier }))
  const destination = 'path' in access ? 'session' : 'localSettings'
  return rules.length > 0 ? [{ type: 'addRules', behavior: 'allow', rules, destination }] : []
}
