// Puts together what is known of each step: its effects, its files, and whether it changes anything.
import type { Policy } from '../types.ts'
import { Arrivals } from './files/arrivals.ts'
import { entersOtherRepository, hasUntrustedConfig, trackedPaths } from './files/repository.ts'
import { isHarmlessDevice, type Located, locateTouch } from './files/touches.ts'
import { isHarmlessVariable } from './matching.ts'
import { type Effects, effectsOf, type Touch } from './programs/effects.ts'
import { list, programOf, type Step } from './step.ts'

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

export async function examine(steps: readonly Step[], policy: Policy): Promise<Part[]> {
  const arrivals = new Arrivals()
  const parts: Part[] = []
  let isIndexUnchanged = true
  for (const step of steps.filter(hasEffect)) {
    const part = await examineStep(step, arrivals, isIndexUnchanged, policy)
    isIndexUnchanged &&= part.readOnly || programOf(step.args) !== 'git'
    parts.push(part)
  }
  return parts
}

async function examineStep(step: Step, arrivals: Arrivals, isIndexUnchanged: boolean, policy: Policy): Promise<Part> {
  const effects = effectsOf(step)
  const find = async (touch: Touch): Promise<Located> => {
    const tracked = isIndexUnchanged && touch.arg.search?.tracked
    const located = tracked
      ? { ...touch, paths: await trackedPaths(tracked, step.folders, policy) }
      : locateTouch(touch, step.folders)
    return located.paths?.some((path) => arrivals.mayCrossLink(path))
      ? { ...located, paths: undefined, deep: true }
      : located
  }
  const redirects = await Promise.all(step.redirects.filter((touch) => !isHarmlessDevice(touch)).map(find))
  // Writing to a device is harmless, but a program that edits its operand may remove or replace the device itself.
  const mayReplace = ({ use }: Touch): boolean => use === 'edit' && programOf(step.args) !== 'tee'
  const touches = await Promise.all(
    effects.touches.filter((touch) => mayReplace(touch) || !isHarmlessDevice(touch)).map(find),
  )
  for (const { arrivals: placed = [] } of touches) arrivals.add(placed, programOf(step.args) === 'ln')

  const risk = effects.kind === 'runs' ? undefined : riskOf(step, policy)
  const isUnderstood = effects.kind === 'reads' && !step.undetermined && !step.intricate && !risk
  const mayHoldFlag = touches.some(({ arg, paths }) => arg.search && !paths)
  const readOnly = isUnderstood && !mayHoldFlag && redirects.every(({ use }) => use === 'read')
  return { step, effects, touches, redirects, concern: risk ?? leakOf(step, policy), readOnly }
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
  if (programOf(step.args) !== 'git') return undefined
  if (hasUntrustedConfig(policy)) return "this repository's config names a program for git to run"
  return entersOtherRepository(step, policy) ? 'git would obey the config of another repository' : undefined
}

/** The environment holds tokens and passwords, which a harmless `echo` would hand to the model. */
function leakOf({ variables }: Step, { env }: Policy): string | undefined {
  const isPrivate = (name: string): boolean =>
    (name in env || /^[A-Z]/.test(name)) && !PUBLIC_VARIABLES.has(name) && !isHarmlessVariable(name)
  const name = variables.find(isPrivate)
  return name && `$${name} may hold a secret`
}
