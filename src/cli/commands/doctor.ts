import { type Diagnosis, diagnose } from '../../frontends/inspect/doctor/diagnose.ts'
import type { Repair } from '../../frontends/inspect/doctor/fix.ts'
import { diagnosisAsJson, renderDiagnosis, renderRepairs } from '../../frontends/inspect/doctor/render.ts'
import { loadSetup } from '../../setup/load.ts'
import { maskText } from '../../setup/reading/masking.ts'
import { grantTrust } from '../../setup/trust/trust.ts'
import type { Setup } from '../../setup/types.ts'
import { say, sayJson } from '../console.ts'
import { subcommand } from '../subcommand.ts'

interface Flags {
  json?: boolean
  all?: boolean
  fix?: boolean
  dryRun?: boolean
  settings?: string
  pluginDir?: string[]
}

/** One repair can uncover another, as when a script is examined only once its line ends are right. */
const MAX_ROUNDS = 4

export async function run(args: string[]): Promise<number> {
  const flags = subcommand('doctor', "Show what loads, and find faults in the set-up. None of the project's code runs.")
    .option('--fix', 'show a diff of the safe repairs, and apply them')
    .option('--dry-run', 'show that diff, and change nothing')
    .option('--json', 'print JSON')
    .option('--all', 'list every entry of a long section')
    .option('--settings <file or JSON>', 'examine these settings too')
    .option('--plugin-dir <folders...>', 'examine these plugins too')
    .parse(args, { from: 'user' })
    .opts<Flags>()
  const options = { cwd: process.cwd(), env: process.env, settings: flags.settings, pluginDirs: flags.pluginDir }
  const setup = await loadSetup(options)
  const found = await diagnose(setup)
  const { diagnosis, repairs } =
    flags.fix || flags.dryRun ? await repair(setup, found, flags) : { diagnosis: found, repairs: [] }

  const shownRepairs = repairs.map(({ file, diff }) => ({ file, diff: maskText(diff), applied: !flags.dryRun }))
  if (flags.json) sayJson({ ...diagnosisAsJson(diagnosis), repairs: shownRepairs })
  else say([renderRepairs(repairs, setup.places), renderDiagnosis(diagnosis, flags)].filter(Boolean).join('\n'))
  return diagnosis.findings.some(({ severity }) => severity === 'error') ? 1 : 0
}

async function repair(
  setup: Setup,
  found: Diagnosis,
  { dryRun }: Flags,
): Promise<{ diagnosis: Diagnosis; repairs: Repair[] }> {
  const { planRepairs } = await import('../../frontends/inspect/doctor/fix.ts')
  if (dryRun) return { diagnosis: found, repairs: planRepairs(found) }
  const repairs: Repair[] = []
  let diagnosis = found
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const planned = planRepairs(diagnosis)
    if (planned.length === 0) break
    for (const each of planned) await each.apply()
    repairs.push(...planned)
    const repaired = await loadSetup(setup.options)
    // A repair changes the spelling of what was trusted, not what it does.
    const staysTrusted = setup.trust.state === 'trusted' && repaired.trust.state === 'changed'
    if (staysTrusted) await grantTrust(repaired)
    diagnosis = { ...(await diagnose(repaired)), trust: staysTrusted ? 'trusted' : repaired.trust.state }
  }
  return { diagnosis, repairs }
}
