// Examines a set-up through the real loader. None of the project's code runs.
import { join } from 'node:path'
import { isInside, realPath } from '../../../base/paths.ts'
import { loadSetup } from '../../../setup/load.ts'
import { locationOf } from '../../../setup/problems.ts'
import type { Places, Setup, Trust } from '../../../setup/types.ts'
import { checkDefinitions } from './definitions.ts'
import { type Finding, fromProblem } from './finding.ts'
import { checkHooks } from './hooks.ts'
import { checkInlineCommands } from './inline-commands.ts'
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
  checked.push(...(await checkInlineCommands(setup)))
  const findings = [...setup.problems.map(fromProblem), ...distinct([...checked, ...instructions.findings])]
  return {
    findings: findings.map((finding) => withOwnRepairs(finding, setup.places)),
    ...inventoryOf(setup, instructions),
    trust: state,
    places: setup.places,
  }
}

/** Not of an installed plugin's or an administrator's file, nor of one that a link in the project leads out to. */
function withOwnRepairs(finding: Finding, { projectRoot, claudeDir, claudeStateFile }: Places): Finding {
  const { repair, needsRunBit, ...plain } = finding
  if (!repair && !needsRunBit) return finding
  const file = needsRunBit ?? finding.file
  const isOwn = file === claudeStateFile || isInside(claudeDir, file) || isInside(projectRoot, realPath(file))
  return isOwn && !isInside(join(claudeDir, 'plugins'), file) ? finding : plain
}

/** A script that several hooks run is examined for each of them. */
function distinct(findings: readonly Finding[]): Finding[] {
  return [...new Map(findings.map((finding) => [locationOf(finding) + finding.message, finding])).values()]
}
