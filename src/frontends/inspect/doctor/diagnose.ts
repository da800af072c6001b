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
  // Entries that wait for trust are left out of the set-up, yet they are what the user most needs checked.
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

/** Drops the repair of a plugin's or an administrator's file, and of one that a link leads out of the project to. */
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
