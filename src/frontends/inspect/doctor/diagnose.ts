// Examines a set-up through the real loader. None of the project's code runs.
import { loadSetup } from '../../../setup/load.ts'
import { locationOf } from '../../../setup/problems.ts'
import type { Places, Setup, Trust } from '../../../setup/types.ts'
import { checkDefinitions } from './definitions.ts'
import { type Finding, fromProblem } from './finding.ts'
import { checkHooks } from './hooks.ts'
import { surveyInstructions } from './instructions.ts'
import { type Inventory, inventoryOf } from './inventory.ts'
import { checkRules } from './rules.ts'
import { checkSettings } from './settings.ts'

export interface Diagnosis extends Inventory {
  /** In the order in which their repairs must be applied. */
  findings: Finding[]
  trust: Trust['state']
  places: Places
}

export async function diagnose(given: Setup): Promise<Diagnosis> {
  const { state } = given.trust
  // What waits for trust is just what its reader most wants examined.
  const setup =
    state === 'untrusted' || state === 'changed' ? await loadSetup({ ...given.options, trust: true }) : given
  const instructions = await surveyInstructions(setup)
  const checked = [checkHooks, checkRules, checkDefinitions, checkSettings].flatMap((check) => check(setup))
  const findings = [...setup.problems.map(fromProblem), ...distinct([...checked, ...instructions.findings])]
  return { findings, ...inventoryOf(setup, instructions), trust: state, places: setup.places }
}

/** A script that several hooks run is examined for each of them. */
function distinct(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [locationOf(finding) + finding.message, finding])).values()]
}
