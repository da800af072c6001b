// Several hooks' answers become one verdict, in which the strictest wins.
import type { HookVerdict } from './types.ts'

const STRICTEST_FIRST = ['defer', 'ask', 'allow'] as const

/** Of several changed inputs or values of one field, the last wins. */
export function merge(answers: readonly HookVerdict[]): HookVerdict {
  const block = joined(answers.map((answer) => answer.block))
  return {
    block,
    halt: joined(answers.map((answer) => answer.halt)),
    permission: block === undefined ? strictest(answers) : undefined,
    updatedInput: answers.findLast((answer) => answer.updatedInput)?.updatedInput,
    context: answers.flatMap((answer) => answer.context),
    output: Object.assign({}, ...answers.map((answer) => answer.output)),
  }
}

function strictest(answers: readonly HookVerdict[]): HookVerdict['permission'] {
  const given = answers.flatMap(({ permission }) => permission ?? [])
  const behavior = STRICTEST_FIRST.find((candidate) => given.some((permission) => permission.behavior === candidate))
  const reasons = given.filter((permission) => permission.behavior === behavior).map(({ reason }) => reason)
  return behavior && { behavior, reason: joined(reasons) }
}

function joined(texts: readonly (string | undefined)[]): string | undefined {
  const given = texts.filter((text) => text !== undefined)
  return given.length > 0 ? [...new Set(given)].filter(Boolean).join('\n') : undefined
}
