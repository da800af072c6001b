import type { ToolPattern } from '../setup/types.ts'
import { isPathPattern, namesOf } from './paths/judge.ts'
import { matchesPath } from './paths/pattern.ts'
import { isBare, matchesInput, namesTool } from './patterns.ts'
import { matchesSpecifier } from './specifier.ts'
import type { Call, Policy } from './types.ts'

/** Tests a hook's `if` against a call. It errs towards running the hook, which may be a guard. */
export async function conditionTest(call: Call, policy: Policy): Promise<(pattern: ToolPattern) => boolean> {
  const { tool, input, access } = call
  const mayRun =
    access.kind === 'shell' ? (await import('./shell/judge.ts')).commandTest(access.command, policy) : undefined
  return (pattern) => {
    if ((access.kind === 'read' || access.kind === 'edit') && isPathPattern(pattern, access.kind)) {
      if (namesOf(access.path).some((name) => matchesPath(pattern, name, policy))) return true
    }
    if (!namesTool(pattern, tool)) return false
    if (isBare(pattern) || matchesInput(pattern, input)) return true
    return mayRun ? mayRun(pattern) : matchesSpecifier(pattern, access, policy)
  }
}
