import { loadSetup } from '../../setup/load.ts'
import { throwIfFatal } from '../../setup/problems.ts'
import { describeTrust, grantTrust, revokeTrust } from '../../setup/trust/trust.ts'
import type { Setup } from '../../setup/types.ts'
import { say } from '../console.ts'
import { subcommand } from '../subcommand.ts'

type Flags = { check?: boolean; revoke?: boolean; addDir?: string[] }
type Outcome = [exitCode: number, message: string]

export async function run(args: string[]): Promise<number> {
  const flags = subcommand('trust', 'Trust what this project runs and grants, as it stands now.')
    .option('--check', 'only show it; exit 1 unless all of it is trusted')
    .option('--revoke', 'forget the trust given to this project')
    .option('--add-dir <folders...>', 'also cover the skills and agents of these folders')
    .parse(args, { from: 'user' })
    .opts<Flags>()
  // REINS_TRUST holds for one run only. Here it would make the project look trusted, and nothing would be recorded.
  const env = { ...process.env, REINS_TRUST: undefined }
  const load = (): Promise<Setup> => loadSetup({ cwd: process.cwd(), env, addDirs: flags.addDir })
  const setup = await load()
  if (flags.revoke) await revokeTrust(setup.places)
  const [code, text] = flags.revoke ? afterRevoking(await load()) : await review(setup, flags)
  say(text)
  return code
}

async function review(setup: Setup, { check }: Flags): Promise<Outcome> {
  const { trust, places, problems } = setup
  throwIfFatal(problems)
  if (trust.state === 'unneeded') return [0, 'This project runs no code and grants no access, so it needs no trust.']
  say(`${places.launchDir} runs or grants:\n${describeTrust(setup)}\n`)
  if (trust.state === 'trusted') return [0, 'It is trusted already.']
  if (check) return [1, 'It is not trusted. `reins trust` trusts it.']
  await grantTrust(setup)
  return [0, 'Trusted. If any of this changes, Reins asks again.']
}

function afterRevoking({ trust, places }: Setup): Outcome {
  if (trust.state !== 'trusted') return [0, 'This project is no longer trusted.']
  return [1, `Reins's own record is gone, but ${places.claudeStateFile} still trusts this project.`]
}
