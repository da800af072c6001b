import { positiveInteger } from '../base/env.ts'
import { outputLimit, type Target, uses } from './target.ts'
import { EFFORTS, type Effort, type ModelRequest } from './types.ts'

const BUDGETS: Readonly<Record<Effort, number>> = { low: 0, medium: 4096, high: 10_000, xhigh: 20_000, max: 31_999 }
const LEAST_BUDGET = 1024

/** The highest level that the model has at or below the one asked for, or else its lowest. */
export function effortFor(request: ModelRequest, target: Target): Effort | undefined {
  const { effort } = wishes(request, target)
  const { efforts } = target.traits
  if (!effort || !efforts || !uses(target, 'effort')) return undefined
  return efforts.findLast((level) => EFFORTS.indexOf(level) <= EFFORTS.indexOf(effort)) ?? efforts[0]
}

/** The highest efforts cannot be had without thinking. */
export function wantsNoThinking(request: ModelRequest, target: Target): boolean {
  const { effort, budget } = wishes(request, target)
  return budget === 0 && effort !== 'xhigh' && effort !== 'max'
}

/** For models that think within a number of tokens. It leaves room for the answer; 0 is no thinking. */
export function budgetFor(request: ModelRequest, target: Target, usual?: Effort): number {
  const { effort = usual, budget } = wishes(request, target)
  const wanted = budget ?? (effort ? BUDGETS[effort] : 0)
  const most = Math.floor(outputLimit(request, target) * 0.75)
  return wanted === 0 || most < LEAST_BUDGET ? 0 : Math.max(LEAST_BUDGET, Math.min(wanted, most))
}

function wishes(request: ModelRequest, { options: { env } }: Target): { effort?: Effort; budget?: number } {
  return {
    effort: EFFORTS.find((level) => level === env.CLAUDE_CODE_EFFORT_LEVEL?.toLowerCase()) ?? request.effort,
    budget:
      request.thinkingBudget ?? (env.MAX_THINKING_TOKENS === '0' ? 0 : positiveInteger(env, 'MAX_THINKING_TOKENS')),
  }
}
