// Rules and a call go in; allow, ask or deny comes out. Objections are checked first (deny rules, limits, plan mode,
// ask rules, protected paths), and only then approvals (allow rules, the mode, being harmless).
import type { ToolPattern } from '../setup/types.ts'
import { approvalOfFile, isOwn, MAX_PATH_LENGTH, namesOf, objectionToFile } from './paths/judge.ts'
import { bareRule, hostOf, isBare, matchesInput, namesTool, objectingRule, ruleNamesTool } from './patterns.ts'
import { matchesSpecifier } from './specifier.ts'
import type { Access, Call, Decision, Policy } from './types.ts'
import {
  allow,
  ask,
  byRule,
  deny,
  insist,
  outsideLimits,
  refusedInPlanMode,
  strictest,
  toolPattern,
  type Verdict,
} from './verdict.ts'

type Finding = Verdict & Pick<Decision, 'readOnly' | 'parts'>
type PlainAccess = Exclude<Access, { kind: 'shell' }>

export async function decide(call: Call, policy: Policy): Promise<Decision> {
  const { access } = call
  const finding: Finding =
    access.kind === 'shell'
      ? await (await import('./shell/judge.ts')).judgeShell(call.tool, access, policy)
      : judge(call.tool, access, policy)
  const { readOnly, parts } = finding
  const verdict = strictest([objectionToTool(call, policy), objectionToResuming(call, policy), finding]) ?? finding
  const { behavior, reason, rule, insistent, suggestions = [] } = verdict
  if (behavior !== 'ask' || policy.mode !== 'dontAsk') {
    return { behavior, reason, rule, insistent, suggestions, readOnly, parts }
  }
  return { behavior: 'deny', reason: `${reason} Nobody is asked in dontAsk mode.`, rule, suggestions, readOnly, parts }
}

export async function isReadOnly({ access }: Call, policy: Policy): Promise<boolean> {
  if (access.kind !== 'shell') return changesNothing(access)
  return (await import('./shell/judge.ts')).isReadOnlyCommand(access.command, policy)
}

/** Rules about the tool as a whole, or about one of its inputs. */
function objectionToTool({ tool, input, access }: Call, policy: Policy): Verdict | undefined {
  const rule = objectingRule(policy.rules, (candidate) => {
    if (!ruleNamesTool(candidate, tool)) return false
    // The sandbox may stand in for a bare ask rule on the shell, so that one is weighed with the command.
    if (isBare(candidate)) return candidate.behavior === 'deny' || access.kind !== 'shell'
    return matchesInput(candidate, input)
  })
  return rule && byRule(tool, rule)
}

/** SendMessage gives a subagent a new task, so deny and ask rules on Agent hold for it. Its subject is the agent's type. */
function objectionToResuming({ tool, input, access }: Call, policy: Policy): Verdict | undefined {
  if (tool !== 'SendMessage' || access.kind !== 'internal') return undefined
  return strictest([objectionToTool({ tool: 'Agent', input, access }, policy), objection('Agent', access, policy)])
}

function judge(tool: string, access: PlainAccess, policy: Policy): Finding {
  if ('path' in access && access.path.length > MAX_PATH_LENGTH) {
    return { ...deny(`The path is past the limit of ${MAX_PATH_LENGTH} characters.`), readOnly: false }
  }
  const objections = [objection(tool, access, policy), breachOfLimits(tool, access, policy)]
  if (policy.mode === 'plan' && changesWork(access, policy)) objections.push(refusedInPlanMode(tool))
  return { ...(strictest(objections) ?? approval(tool, access, policy)), readOnly: changesNothing(access) }
}

function objection(tool: string, access: PlainAccess, policy: Policy): Verdict | undefined {
  if (access.kind === 'read' || access.kind === 'edit') return objectionToFile(access.kind, access.path, policy)
  if (access.kind === 'question') return insist(`${tool} needs an answer from the user.`)
  const rule = objectingRule(policy.rules, (each) => namesTool(each, tool) && matchesSpecifier(each, access, policy))
  return rule && byRule(subjectOf(tool, access), rule)
}

function breachOfLimits(tool: string, access: PlainAccess, policy: Policy): Verdict | undefined {
  const admits = (entry: ToolPattern): boolean =>
    namesTool(entry, tool) && (isBare(entry) || matchesSpecifier(entry, access, policy))
  const broken = policy.limits.find((limit) => !limit.some(admits))
  return broken && outsideLimits(subjectOf(tool, access), broken)
}

function approval(tool: string, access: PlainAccess, policy: Policy): Verdict {
  const verdict = ownApproval(tool, access, policy)
  if (verdict.behavior === 'allow') return verdict
  const rule = bareRule(policy.rules, 'allow', tool)
  if (rule) return byRule(tool, rule)
  return policy.mode === 'bypassPermissions' ? allow(`${tool} is allowed in bypassPermissions mode.`) : verdict
}

function ownApproval(tool: string, access: PlainAccess, policy: Policy): Verdict {
  if (access.kind === 'read' || access.kind === 'edit') return approvalOfFile(access.kind, access.path, policy)
  if (access.kind === 'internal') return allow(`${tool} changes nothing by itself.`)
  const subject = subjectOf(tool, access)
  const rule = policy.rules.find(
    (each) => each.behavior === 'allow' && ruleNamesTool(each, tool) && matchesSpecifier(each, access, policy),
  )
  if (rule) return byRule(subject, rule)
  return ask(`${subject} needs approval.`, suggestionsFor(tool, access))
}

function suggestionsFor(tool: string, access: PlainAccess): ToolPattern[] {
  if (access.kind === 'external') return [toolPattern(tool, access.subject?.split(' ')[0])]
  const host = access.kind === 'fetch' ? hostOf(access.url) : undefined
  return host && !host.includes('*') ? [toolPattern(tool, `domain:${host}`)] : []
}

function subjectOf(tool: string, access: PlainAccess): string {
  if (access.kind === 'fetch') return `Fetching from ${hostOf(access.url) ?? access.url}`
  if (access.kind === 'read' || access.kind === 'edit') return `${tool}(${access.path})`
  return access.kind !== 'question' && access.subject ? `${tool}(${access.subject})` : tool
}

/** Calls that a subagent or a skill goes on to make are judged, and checkpointed, one by one. */
function changesNothing(access: PlainAccess): boolean {
  return access.kind === 'external' ? access.readOnly : access.kind !== 'edit'
}

/** An agent may keep its own notes while it plans. */
function changesWork(access: PlainAccess, policy: Policy): boolean {
  return access.kind === 'edit' ? !isOwn('edit', namesOf(access.path), policy) : !changesNothing(access)
}
