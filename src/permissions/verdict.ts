import { locationOf } from '../setup/problems.ts'
import type { Rule, ToolPattern } from '../setup/types.ts'
import type { Decision } from './types.ts'

/** The finding on one aspect of a call. The strictest of them becomes the decision. */
export type Verdict = Pick<Decision, 'behavior' | 'reason' | 'rule' | 'insistent'> & { suggestions?: ToolPattern[] }

const RULE_VERBS = { allow: 'is allowed by', ask: 'needs approval under', deny: 'is denied by' } as const

export function allow(reason: string): Verdict {
  return { behavior: 'allow', reason }
}

export function deny(reason: string): Verdict {
  return { behavior: 'deny', reason }
}

/** A question that an allow rule, a hook or the mode could have answered. */
export function ask(reason: string, suggestions: ToolPattern[] = []): Verdict {
  return { behavior: 'ask', reason, suggestions }
}

/** A question that only the user can answer. */
export function insist(reason: string, rule?: Rule): Verdict {
  return { behavior: 'ask', reason, rule, insistent: true }
}

export function byRule(subject: string, rule: Rule): Verdict {
  const reason = `${subject} ${RULE_VERBS[rule.behavior]} ${nameRule(rule)}.`
  return rule.behavior === 'ask' ? insist(reason, rule) : { behavior: rule.behavior, reason, rule }
}

export function nameRule({ text, origin }: Rule): string {
  return `the rule ${text} (${locationOf(origin)})`
}

export function refusedInPlanMode(subject: string): Verdict {
  return deny(`${subject} could change something, and plan mode changes nothing until the plan is approved.`)
}

export function outsideLimits(subject: string, patterns: readonly ToolPattern[]): Verdict {
  return deny(`${subject} is outside this agent's tools (${patterns.map(({ text }) => text).join(', ')}).`)
}

/** On a tie the first wins. Among approvals, one that names a rule is preferred, as it explains the most. */
export function strictest(verdicts: readonly (Verdict | undefined)[]): Verdict | undefined {
  return verdicts.reduce((worst, verdict) => (severity(verdict) > severity(worst) ? verdict : worst), undefined)
}

export function toolPattern(tool: string, specifier?: string): ToolPattern {
  return specifier === undefined ? { tool, text: tool } : { tool, specifier, text: `${tool}(${specifier})` }
}

function severity(verdict: Verdict | undefined): number {
  if (!verdict) return 0
  if (verdict.behavior === 'allow') return verdict.rule ? 2 : 1
  if (verdict.behavior === 'ask') return verdict.insistent ? 4 : 3
  return 5
}
