// The verdict on one part of a command line: objections first, then approvals.
import { clip } from '../../base/text.ts'
import type { Rule, ToolPattern } from '../../setup/types.ts'
import { guardsOf } from '../paths/judge.ts'
import { scopeOf } from '../paths/pattern.ts'
import { isBare, matchesWildcard, namesTool, objectingRule, wordPattern } from '../patterns.ts'
import type { Policy } from '../types.ts'
import {
  allow,
  ask,
  byRule,
  insist,
  nameRule,
  outsideLimits,
  refusedInPlanMode,
  strictest,
  type Verdict,
} from '../verdict.ts'
import { objectionToGit } from './files/git-output.ts'
import { isCriticalRemoval } from './files/removals.ts'
import { approvalOfTouch, objectionToTouch } from './files/touches.ts'
import { approves, catches, isOpenEnded, mightCatch, steersToRunner, suggestRule } from './matching.ts'
import type { Part } from './part.ts'
import { type Arg, list, programOf, type Step } from './step.ts'

/** What is the same for every part of one command line. */
export interface CommandContext {
  tool: string
  policy: Policy
  /** The rules on this tool that have a pattern. */
  rules: Rule[]
  steps: readonly Step[]
  /** Whether it runs in the sandbox. */
  isConfined: boolean
  /** Set when every step that nothing objects to is approved. */
  approveAll?: (subject: string) => Verdict
}

export async function judgePart(part: Part, context: CommandContext): Promise<Verdict> {
  const { policy, approveAll } = context
  const subject = quote(part.step.text)
  const objection = strictest([
    objectionByRule(part.step, subject, context.rules),
    ...(await objectionsToTouches(part, context)),
    breachOfLimits(part, subject, context),
    policy.mode === 'plan' ? objectionInPlanMode(part, subject, context.rules) : undefined,
    criticalRemoval(part, subject, policy),
    await objectionToGit(part.step, context.steps, policy),
  ])
  if (objection) return objection
  if (part.step.launched) return allow(`Nothing objects to ${subject}, which another part starts.`)
  if (approveAll) return approveAll(subject)
  const program = approvalOfProgram(part, subject, context)
  const verdicts = [program, ...part.redirects.map((touch) => approvalOfTouch(touch, policy))]
  return { ...(strictest(verdicts) ?? program), suggestions: verdicts.flatMap(({ suggestions = [] }) => suggestions) }
}

/** The sandbox hides denied files, so there a search or an unknown name cannot reach one. */
function objectionsToTouches(
  { touches, redirects }: Part,
  { policy, isConfined }: CommandContext,
): Promise<(Verdict | undefined)[]> {
  const verdicts = [...touches, ...redirects].map(async (touch) => {
    const verdict = await objectionToTouch(touch, policy)
    const isIndirect = touch.use === 'read' && (touch.deep || !touch.paths)
    return isConfined && isIndirect && hidesGuardedFiles(policy) && verdict?.rule ? undefined : verdict
  })
  return Promise.all(verdicts)
}

function hidesGuardedFiles(policy: Policy): boolean {
  const hasExceptions = Boolean(policy.settings.sandbox?.filesystem?.allowRead?.length)
  // A pattern that starts at the root binds in the working folders alone.
  const binds = (rule: Rule): boolean => rule.behavior === 'deny' && !scopeOf(rule, policy).bases.includes('/')
  return !hasExceptions && guardsOf('read', policy).every(binds)
}

function objectionByRule(step: Step, subject: string, all: readonly Rule[]): Verdict | undefined {
  const rules = all.filter((rule) => !steersToRunner(rule, step))
  const certain = objectingRule(rules, (rule) => catches(rule, step))
  if (certain) return byRule(subject, certain)
  const possible = objectingRule(rules, (rule) => mightCatch(rule, step))
  return possible && insist(`It is unclear what ${subject} would run, and ${nameRule(possible)} may apply.`, possible)
}

/** A rule that names the command, such as one for the tests, holds while planning too. A rule for all commands does not. */
function objectionInPlanMode(
  { step, touches, redirects, readOnly }: Part,
  subject: string,
  rules: readonly Rule[],
): Verdict | undefined {
  if (readOnly) return undefined
  const writes = redirects.some(({ use }) => use === 'edit')
  const isPlain = !writes && !step.intricate && !step.undetermined && !isOpenEnded(step)
  if (isPlain && rules.some((rule) => rule.behavior === 'allow' && approves(rule, step))) return undefined
  if (writes || touches.some(({ use }) => use === 'edit')) return refusedInPlanMode(subject)
  return insist(`${subject} could change something, so in plan mode it needs approval.`)
}

function breachOfLimits(part: Part, subject: string, { tool, policy }: CommandContext): Verdict | undefined {
  const { step, effects, redirects } = part
  if (step.launched) return undefined
  const isPlain = !step.intricate && !step.undetermined && redirects.every(({ use }) => use !== 'edit')
  const admits = (entry: ToolPattern): boolean =>
    namesTool(entry, tool) &&
    (isBare(entry) ||
      (isPlain && (step.args.length === 0 ? part.readOnly : approves(entry, step, effects.needsExactRule))))
  const broken = policy.limits.find((limit) => !limit.some(admits))
  return broken && outsideLimits(subject, broken)
}

function criticalRemoval({ step, effects }: Part, subject: string, policy: Policy): Verdict | undefined {
  if (!effects.removes?.some((target) => isCriticalRemoval(target, step.folders, policy))) return undefined
  return insist(
    `${subject} could remove the project, your home folder or a system folder, so it always needs approval.`,
  )
}

function approvalOfProgram(part: Part, subject: string, { tool, rules, policy }: CommandContext): Verdict {
  const { step, effects, touches } = part
  if (step.undetermined || step.intricate) return ask(`It is unclear what ${subject} would do, so it needs approval.`)
  const rule = rules.find((each) => each.behavior === 'allow' && approves(each, step, effects.needsExactRule))
  if (rule)
    return strictest([byRule(subject, rule), ...questionsAboutPaths(part, rule, policy)]) ?? byRule(subject, rule)
  const isCovered = effects.kind === 'reads' || (effects.kind === 'edits' && policy.mode === 'acceptEdits')
  if (!isCovered || part.concern) {
    const cause = isCovered ? `, because ${part.concern}` : ''
    return ask(`${subject} needs approval${cause}.`, suggestRule(tool, step, isCovered || effects.needsExactRule))
  }
  const own = allow(
    effects.kind === 'reads' ? `${subject} changes nothing.` : `${subject} is allowed in acceptEdits mode.`,
  )
  return strictest([own, ...touches.map((touch) => approvalOfTouch(touch, policy))]) ?? own
}

/** `Bash(cat *)` approves the program, but does not open the rest of the disk to it. `Bash(cat ~/notes/*)` opens those. */
function questionsAboutPaths({ step, effects, touches }: Part, { specifier = '' }: Rule, policy: Policy): Verdict[] {
  if (!specifier.includes('*') || programOf(step.args) === 'git') return []
  const namedPaths = list(wordPattern(specifier)).filter((word) => word.includes('/'))
  const isNamed = ({ raw, text }: Arg): boolean =>
    namedPaths.some((path) => matchesWildcard(path, raw) || matchesWildcard(path, text))
  const editing: Policy = { ...policy, mode: 'acceptEdits' }
  return touches
    .filter(({ paths, use, arg }) => paths && !isNamed(arg) && (use === 'edit' || effects.kind !== 'runs'))
    .map((touch) => approvalOfTouch(touch, editing))
    .filter(({ behavior }) => behavior !== 'allow')
}

export function quote(text: string): string {
  return `\`${clip(text.trim().replace(/\s+/g, ' '), 120)}\``
}
