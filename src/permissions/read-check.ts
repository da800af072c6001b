// The one check for files whose text reaches the model without a call of its own.
import { guardOf, guardsOf, judgeFile, namesOf } from './paths/judge.ts'
import type { Policy } from './types.ts'

/** No deny or ask rule objects, by link or by target. A caller that knows the `target` spares looking it up. */
export function mayRead(path: string, policy: Policy, target?: string): boolean {
  const guards = guardsOf('read', policy)
  return guards.length === 0 || !guardOf(guards, namesOf(path, target), policy)
}

/** Nothing objects, and the file is inside the working folders or allowed by a rule. */
export function readsFreely(path: string, policy: Policy): boolean {
  return judgeFile('read', path, policy).behavior === 'allow'
}
