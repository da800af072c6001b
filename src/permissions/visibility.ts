import { bareRule, namesTool } from './patterns.ts'
import type { Policy } from './types.ts'

/** Whether the model is told of a tool: no bare deny rule hides it, and every limit names it. */
export function isVisible(toolName: string, { rules, limits }: Policy): boolean {
  return (
    !bareRule(rules, 'deny', toolName) && limits.every((limit) => limit.some((entry) => namesTool(entry, toolName)))
  )
}
