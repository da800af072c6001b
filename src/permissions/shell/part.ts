// Puts together what is known of each step: its effects, its files, and whether it changes anything.
import { isInside, realPath } from '../../base/paths.ts'
import type { Policy } from '../types.ts'
import { type Effects, effectsOf, type Touch } from './effects.ts'
import { entersOtherRepository } from './git-reach.ts'
import { isHarmlessVariable } from './matching.ts'
import { list, programOf, type Step } from './step.ts'
import { isFreeDevice, type Located, locateTouch } from './touches.ts'

export interface Part {
  step: Step
  effects: Effects
  /** The files that the program opens, and those that the shell opens for it. */
  touches: Located[]
  redirects: Located[]
  /** Why a program that is harmless as a rule needs approval here. */
  concern?: string
  readOnly: boolean
}

/** Variables that the shell itself acts on, exported or not. */
const SHELL_VARIABLE =
  /^(BASH\w*|IFS|PATH|path|CDPATH|HOME|PWD|OLDPWD|ENV|PS\d|\w+IGNORE|GLOBSORT|POSIXLY_CORRECT|SHELLOPTS|S?RANDOM|SECONDS|OPTIND|HIST\w+|LINENO|TMPDIR)$/
const PUBLIC_VARIABLES = new Set(list('HOME PWD OLDPWD PATH USER LOGNAME SHELL TMPDIR OSTYPE HOSTNAME RANDOM UID'))

export function examine(steps: readonly Step[], policy: Policy): Part[] {
  const parts: Part[] = []
  const placing: Part[] = []
  for (const step of steps.filter(hasEffect)) {
    const effects = effectsOf(step)
    const locateAll = (touches: readonly Touch[]): Located[] =>
      touches
        .map((touch) => locateTouch(touch, step.folders))
        .map((touch) =>
          touch.paths?.some((path) => crossesNewLink(path, placing)) ? { ...touch, paths: undefined } : touch,
        )
    const redirects = locateAll(
      step.redirects.map(({ use, target }) => ({ use, arg: target })).filter((touch) => !isFreeDevice(touch)),
    )
    // Writing to a device is harmless, but a program that edits its operand may remove or replace the device itself.
    const touches = locateAll(effects.touches.filter((touch) => touch.use === 'edit' || !isFreeDevice(touch)))
    const risk = effects.kind === 'runs' ? undefined : riskOf(step, policy)
    const isUnderstood = effects.kind === 'reads' && !step.undetermined && !step.intricate && !risk
    const readOnly = isUnderstood && redirects.every(({ use }) => use === 'read')
    const part = {
      step,
      effects,
      touches,
      redirects,
      concern: risk ?? leakOf(step, policy),
      readOnly,
    }
    parts.push(part)
    if (part.touches.some(({ arrivals }) => arrivals)) placing.push(part)
  }
  return parts
}

/** A link that an earlier step makes, moves or copies is not on the disk yet, so where it leads cannot be looked up. */
function crossesNewLink(path: string, earlier: readonly Part[]): boolean {
  return earlier.some(({ step, touches }) =>
    touches
      .flatMap(({ arrivals = [] }) => arrivals)
      .some(({ from, to }) => {
        if (!isInside(to, path)) return false
        const original = from + path.slice(to.length)
        return (
          programOf(step.args) === 'ln' ||
          realPath(original) !== original ||
          earlier.some((other) => other.step !== step && arrivesAround(original, other))
        )
      }),
  )
}

function arrivesAround(path: string, { touches }: Part): boolean {
  return touches.some(({ arrivals }) => arrivals?.some(({ to }) => to !== path && isInside(to, path)))
}

function hasEffect({ args, assignments, variables, redirects, undetermined, intricate }: Step): boolean {
  return (
    args.length + assignments.length + variables.length + redirects.length > 0 || Boolean(undetermined || intricate)
  )
}

function riskOf(step: Step, policy: Policy): string | undefined {
  // Without a command, an assignment reaches other programs only if the variable is exported already.
  const reachesPrograms = (name: string): boolean =>
    step.args.length > 0 || name in policy.env || SHELL_VARIABLE.test(name)
  const assigned = step.assignments.find(({ name }) => !isHarmlessVariable(name) && reachesPrograms(name))
  if (assigned) return `it sets ${assigned.name}`
  return entersOtherRepository(step, policy) ? 'git would obey the config of another repository' : undefined
}

/** The environment holds tokens and passwords, which a harmless `echo` would hand to the model. */
function leakOf({ variables }: Step, { env }: Policy): string | undefined {
  const isPrivate = (name: string): boolean =>
    (name in env || /^[A-Z]/.test(name)) && !PUBLIC_VARIABLES.has(name) && !isHarmlessVariable(name)
  const name = variables.find(isPrivate)
  return name && `$${name} may hold a secret`
}
