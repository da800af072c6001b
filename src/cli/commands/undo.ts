import { UserError } from '../../base/errors.ts'
import { findPlaces } from '../../setup/places.ts'
import { Checkpoints, coveredFolder } from '../../store/checkpoints/checkpoints.ts'
import { describePlan, type RestorePlan } from '../../store/checkpoints/plan.ts'
import type { Turn } from '../../store/checkpoints/turns.ts'
import { ask, say } from '../console.ts'
import { subcommand } from '../subcommand.ts'

export async function run(args: string[]): Promise<number> {
  const command = subcommand('undo', "Put back the files that the agent's latest turn changed in this folder.")
    .argument('[turns]', 'how many of the latest turns to undo', '1')
    .option('-y, --yes', 'do not ask first')
    .option('--list', 'only list the turns, latest first')
    .parse(args, { from: 'user' })
  const flags = command.opts<{ yes?: boolean; list?: boolean }>()
  const places = findPlaces(process.cwd(), process.env)
  const root = coveredFolder(places)
  const open = (root: string): Checkpoints => new Checkpoints({ ...places, root, env: process.env, warn: say })
  // If the turn ran `git init` in a folder above, its checkpoint is under the launch folder and not the new root.
  const checkpoints = (await open(root).list()).length > 0 ? open(root) : open(places.launchDir)
  const turns = (await checkpoints.list()).reverse()
  if (turns.length === 0) throw new UserError(`Nothing to undo: no turn has changed a file in ${root}.`)
  if (flags.list) {
    say(turns.map((turn, index) => `${String(index + 1).padStart(3)}  ${describeTurn(turn)}`).join('\n'))
    return 0
  }

  const amount = Number(command.processedArgs[0])
  const oldest = turns[amount - 1]
  if (!oldest) throw new UserError(`The number of turns must be from 1 to ${turns.length}.`)
  const plan = await checkpoints.planRestore(oldest.id)
  say(`Undoing ${turns.slice(0, amount).map(describeTurn).join('\n    and ')}\n${describePlan(plan)}`)
  if (plan.changes.length === 0) return plan.conflicts.length > 0 ? 1 : 0
  if (flags.yes || (await ask('Go ahead?'))) return report(plan, await checkpoints.restore(plan))
  say('Nothing was changed. `reins undo --yes` goes ahead without asking.')
  return 1
}

function report(plan: RestorePlan, done: RestorePlan): number {
  const failures = done.conflicts.slice(plan.conflicts.length)
  if (failures.length > 0) say(describePlan({ ...done, changes: [], conflicts: failures, notes: [] }))
  say(`${done.conflicts.length > 0 ? 'Undone, but for the conflicts' : 'Undone'}. \`reins undo\` takes this back.`)
  return done.conflicts.length > 0 ? 1 : 0
}

function describeTurn({ label, startedAt }: Turn): string {
  return `"${label}" (${new Date(startedAt).toLocaleString()})`
}
