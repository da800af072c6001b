// A word such as `"$FILE"` could be any file. The user is asked only if it could be one that a rule guards.
import { join } from 'node:path'
import { statOf } from '../../../setup/reading/files.ts'
import type { Rule } from '../../../setup/types.ts'
import { guardedUnder, isBulky } from '../../paths/guarded-files.ts'
import { type FileUse, guardOf, usersGuards } from '../../paths/judge.ts'
import { scopeOf } from '../../paths/pattern.ts'
import type { Policy } from '../../types.ts'
import { insist, nameRule, type Verdict } from '../../verdict.ts'
import type { Touch } from '../programs/effects.ts'
import { type Arg, isOneWord } from '../step.ts'

export function objectionToUnnamed({ arg, deep, receives }: Touch, use: FileUse, policy: Policy): Verdict | undefined {
  const guards = usersGuards(use, policy)
  if (guards.length === 0 || arg.source === 'mktemp') return undefined
  const ending = deep ? '' : knownEnding(arg, use, receives !== undefined)
  const newFile = join(policy.root, ending)
  const rule =
    (use === 'edit' && (ending ? guardOf(guards, [newFile], policy) : guards[0])) ||
    guardOfExistingFile(ending, guards, policy)
  const subject = arg.raw ? `which file ${arg.raw} is` : 'which files the command is given'
  return rule && insist(`It is unclear ${subject}, and ${nameRule(rule)} guards some.`, rule)
}

/** How the name ends, whatever the rest of the word comes to: `.log` for `"$name.log"`, and `out` for `"$dir/out"`. */
function knownEnding(arg: Arg, use: FileUse, mayBeFolder: boolean): string {
  if (arg.source || arg.glob || (use === 'read' && !arg.known && !isOneWord(arg))) return ''
  const plainName = mayBeFolder ? undefined : /\/([\w@+-]+)$/.exec(arg.text)
  return (plainName ?? /(?:^|[/)}`]|\$[$?]|\$\w+\b)([\w.@+-]*\.\w+)$/.exec(arg.text))?.[1] ?? ''
}

/** The rule on a file that exists and whose name ends like this. */
function guardOfExistingFile(ending: string, guards: readonly Rule[], policy: Policy): Rule | undefined {
  const fits = (path: string): boolean => path.toLowerCase().endsWith(ending.toLowerCase())
  for (const base of new Set(guards.flatMap((rule) => scopeOf(rule, policy).bases))) {
    const own = statOf(base)?.isFile() && fits(base) && guardOf(guards, [base], policy)
    if (own) return own
    for (const { path, rule } of guardedUnder(base, guards, policy, isBulky)) if (!path || fits(path)) return rule
  }
  return undefined
}
