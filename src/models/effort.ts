import { type Target, uses } from './target.ts'
import { EFFORTS, type Effort, type ModelRequest } from './types.ts'

const BUDGETS: Readonly<Record<Effort, number>> = { low: 0, medium: 4096, high: 10_000, xhigh: 20_000, max: 31_999 }
const LEAST_BUDGET = 1024

/** The highest level that the model has at or below the one asked for, or else its lowest. */
export function effortFor({ effort }: ModelRequest, target: Target): Effort | undefined {
  const { efforts } = target.traits
  if (!effort || !efforts || !uses(target, 'effort')) return undefined
  return efforts.findLast((level) => EFFORTS.indexOf(level) <= EFFORTS.indexOf(effort)) ?? efforts[0]
}

/** For models that think within a number of tokens. It leaves room for the answer; 0 is no thinking. */
export function budgetFor({ effort, thinkingBudget }: ModelRequest, { model }: Target): number {
  const wanted = thinkingBudget ?? (effort ? BUDGETS[effort] : 0)
  const most = Math.floor(model.maxOutputTokens * 0.75)
  return wanted === 0 || most < LEAST_BUDGET ? 0 : Math.max(LEAST_BUDGET, Math.min(wanted, most))
}
