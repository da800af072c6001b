// The verdict on a command line: the strictest of the verdicts on its steps.
import { clip } from '../../base/text.ts'
import type { Rule, ToolPattern } from '../../setup/types.ts'
import { bareRule, isBare, matchesWords, namesTool, objectingRule, ruleNamesTool } from '../patterns.ts'
import type { Access, Decision, Policy } from '../types.ts'
import {
  allow,
  ask,
  byRule,
  deny,
  insist,
  nameRule,
  outsideLimits,
  refusedInPlanMode,
  strictest,
  toolPattern,
  type Verdict,
} from '../verdict.ts'
import { type Analysis, analyse } from './analyse.ts'
import { objectionToGit } from './git-reach.ts'
import { approves, catches, mightCatch, suggestRule } from './matching.ts'
import { examine, type Part } from './part.ts'
import { isCriticalRemoval } from './removals.ts'
import type { Step } from './step.ts'
import { approvalOfTouch, objectionToTouch } from './touches.ts'

type ShellAccess = Extract<Access, { kind: 'shell' }>

interface Hearing {
  tool: string
  policy: Policy
  /** The rules on this tool that have a pattern. */
  rules: Rule[]
  /** What approves every step that nothing objects to, if anything does. */
  blanket?: (subject: string) => Verdict
}

const MAX_SUGGESTIONS = 5

export async function judgeShell(
  tool: string,
  access: ShellAccess,
  policy: Policy,
): Promise<Verdict & Pick<Decision, 'readOnly' | 'parts'>> {
  const analysis = analysisOf(access.command, policy)
  if ('tooMuch' in analysis) {
    return {
      ...deny(`The command is past the limit of ${analysis.tooMuch}, so it cannot be checked.`),
      readOnly: false,
    }
  }
  const parts = examine(analysis.steps, policy)
  const rules = policy.rules.filter((rule) => !isBare(rule) && ruleNamesTool(rule, tool))
  const isConfined =
    confines(access, analysis.steps, policy) && policy.settings.sandbox?.autoAllowBashIfSandboxed !== false
  const hearing = { tool, policy, rules, blanket: blanketOf(tool, access.command, rules, isConfined, policy) }
  const judged = []
  for (const part of parts) judged.push({ text: part.step.text, ...(await judgePart(part, hearing)) })

  const wholeRule =
    objectingRule(rules, ({ specifier = '' }) => matchesWords(specifier, access.command.trim())) ??
    (isConfined ? undefined : bareRule(policy.rules, 'ask', tool))
  const verdict = strictest([...judged, wholeRule && byRule(quote(access.command), wholeRule)])
  return {
    ...(verdict ?? allow('The command does nothing.')),
    suggestions: verdict?.behavior === 'ask' && !verdict.insistent ? suggestionsFor(tool, access.command, judged) : [],
    readOnly: parts.every(({ readOnly }) => readOnly),
    parts: judged.map(({ text, behavior, reason, rule }) => ({ text, behavior, reason, rule })),
  }
}

export function isReadOnlyCommand(command: string, policy: Policy): boolean {
  const analysis = analysisOf(command, policy)
  return 'steps' in analysis && examine(analysis.steps, policy).every(({ readOnly }) => readOnly)
}

/** Whether any part of the command is, or might turn out to be, one that a pattern describes. */
export function commandTest(command: string, policy: Policy): (pattern: ToolPattern) => boolean {
  const analysis = analysisOf(command, policy)
  return (pattern) =>
    'tooMuch' in analysis ||
    matchesWords(pattern.specifier ?? '', command.trim()) ||
    analysis.steps.some((step) => catches(pattern, step) || mightCatch(pattern, step))
}

/** Whether the command will run inside the sandbox. */
export function runsConfined(access: ShellAccess, policy: Policy): boolean {
  const analysis = analysisOf(access.command, policy)
  return confines(access, 'steps' in analysis ? analysis.steps : [], policy)
}

function analysisOf(command: string, { cwd, places }: Policy): Analysis {
  return analyse(command, cwd, places.home)
}

function confines(access: ShellAccess, steps: readonly Step[], { sandboxed, settings }: Policy): boolean {
  if (!sandboxed) return false
  if (access.unsandboxed && settings.sandbox?.allowUnsandboxedCommands !== false) return false
  // A name alone, such as `docker`, stands for every use of the program.
  const excluded = (settings.sandbox?.excludedCommands ?? []).map((entry) =>
    toolPattern('Bash', /[\s*]/.test(entry) ? entry : `${entry} *`),
  )
  return !steps.some((step) => !step.launched && excluded.some((pattern) => approves(pattern, step)))
}

function blanketOf(
  tool: string,
  command: string,
  rules: readonly Rule[],
  isConfined: boolean,
  policy: Policy,
): Hearing['blanket'] {
  const rule =
    bareRule(policy.rules, 'allow', tool) ??
    rules.find(({ behavior, specifier }) => behavior === 'allow' && specifier === command.trim())
  if (rule) return (subject) => byRule(subject, rule)
  if (policy.mode === 'bypassPermissions') return (subject) => allow(`${subject} is allowed in bypassPermissions mode.`)
  return isConfined && policy.mode !== 'plan' ? (subject) => allow(`${subject} runs inside the sandbox.`) : undefined
}

async function judgePart(part: Part, hearing: Hearing): Promise<Verdict> {
  const { policy, blanket } = hearing
  const subject = quote(part.step.text)
  const objection = strictest([
    objectionByRule(part.step, subject, hearing.rules),
    ...[...part.touches, ...part.redirects].map((touch) => objectionToTouch(touch, policy)),
    breachOfLimits(part, subject, hearing),
    policy.mode === 'plan' && !part.readOnly ? refusedInPlanMode(subject) : undefined,
    criticalRemoval(part, subject, policy),
    await objectionToGit(part.step, policy),
  ])
  if (objection) return objection
  if (part.step.launched) return allow(`Nothing objects to ${subject}, which another part starts.`)
  if (blanket) return blanket(subject)
  const program = approvalOfProgram(part, subject, hearing)
  const verdicts = [program, ...part.redirects.map((touch) => approvalOfTouch(touch, policy))]
  return { ...(strictest(verdicts) ?? program), suggestions: verdicts.flatMap(({ suggestions = [] }) => suggestions) }
}

function objectionByRule(step: Step, subject: string, rules: readonly Rule[]): Verdict | undefined {
  const certain = objectingRule(rules, (rule) => catches(rule, step))
  if (certain) return byRule(subject, certain)
  const possible = objectingRule(rules, (rule) => mightCatch(rule, step))
  return possible && insist(`It is unclear what ${subject} would run, and ${nameRule(possible)} may apply.`, possible)
}

function breachOfLimits(part: Part, subject: string, { tool, policy }: Hearing): Verdict | undefined {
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

function approvalOfProgram(part: Part, subject: string, { tool, rules, policy }: Hearing): Verdict {
  const { step, effects, touches } = part
  if (step.undetermined || step.intricate) return ask(`It is unclear what ${subject} would do, so it needs approval.`)
  const rule = rules.find((each) => each.behavior === 'allow' && approves(each, step, effects.needsExactRule))
  if (rule) return byRule(subject, rule)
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

/** A rule for each part that asks. Where that will not do, one for this very command line. */
function suggestionsFor(tool: string, command: string, verdicts: readonly Verdict[]): ToolPattern[] {
  const each = verdicts.filter(({ behavior }) => behavior === 'ask').map(({ suggestions = [] }) => suggestions)
  const unique = [...new Map(each.flat().map((pattern) => [pattern.text, pattern])).values()]
  if (each.every(({ length }) => length > 0) && unique.length <= MAX_SUGGESTIONS) return unique
  return /[*\n]/.test(command.trim()) ? [] : [toolPattern(tool, command.trim())]
}

function quote(text: string): string {
  return `\`${clip(text.trim().replace(/\s+/g, ' '), 120)}\``
}
