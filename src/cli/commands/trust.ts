import { printable } from '../../base/text.ts'
import { loadSetup } from '../../setup/load.ts'
import { formatProblem } from '../../setup/problems.ts'
import { describeTrust, grantTrust, revokeTrust } from '../../setup/trust.ts'
import type { Setup } from '../../setup/types.ts'
import { subcommand } from '../subcommand.ts'

export async function run(args: string[]): Promise<number> {
  const flags = subcommand('trust', 'Trust what this project runs and grants, as it stands now.')
    .option('--check', 'only show it; exit 1 unless all of it is trusted')
    .option('--revoke', 'forget the trust given to this project')
    .option('--add-dir <folders...>', 'also cover the skills and agents of these folders')
    .parse(args, { from: 'user' })
    .opts<{ check?: boolean; revoke?: boolean; addDir?: string[] }>()
  // The variable lasts for one run, and must not make it seem that there is nothing to record.
  const env = { ...process.env, REINS_TRUST: undefined }
  const load = (): Promise<Setup> => loadSetup({ cwd: process.cwd(), env, addDirs: flags.addDir })
  const setup = await load()
  if (flags.revoke) {
    await revokeTrust(setup.places)
    return sayRevoked(await load())
  }
  const fatal = setup.problems.filter(({ severity }) => severity === 'fatal')
  for (const problem of fatal) process.stderr.write(`${formatProblem(problem)}\n`)
  if (fatal.length > 0) return 1

  const { trust, places } = setup
  if (trust.state === 'unneeded') return say('This project runs no code and grants no access, so it needs no trust.')
  say(`${places.launchDir} runs or grants:\n${describeTrust(setup)}\n`)
  if (trust.state === 'trusted') return say('It is trusted already.')
  if (flags.check) return say('It is not trusted. `reins trust` trusts it.', 1)
  await grantTrust(setup)
  return say('Trusted. If any of this changes, Reins asks again.')
}

function sayRevoked({ trust, places }: Setup): number {
  if (trust.state !== 'trusted') return say('This project is no longer trusted.')
  return say(`Reins's own record is gone, but ${places.claudeStateFile} still trusts this project.`, 1)
}

function say(text: string, exitCode = 0): number {
  process.stdout.write(`${printable(text)}\n`)
  return exitCode
}
