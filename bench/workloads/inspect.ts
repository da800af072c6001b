// The commands that inspect a set-up. Only Reins has them.
import { hook } from '../../test/support/config.ts'
import type { World } from '../../test/support/world.ts'
import { writeSkills } from '../fixtures.ts'
import { plainCommand } from '../interfaces/headless.ts'
import type { Trial, Workload } from '../types.ts'

export const workloads: Workload[] = [
  {
    name: 'explain',
    prepare(world) {
      const permissions = { allow: ['Bash(npm test *)'], deny: ['Bash(git push --force*)', 'Read(.env)'] }
      world.settings({ permissions, ...hook('PreToolUse', 'Bash', 'true') })
      return inspection(world, ['explain', 'Bash', 'npm test && git push --force'])
    },
  },
  {
    name: 'doctor, 300 skills',
    prepare(world) {
      writeSkills(world, 300)
      return inspection(world, ['doctor'])
    },
  },
]

async function inspection(world: World, args: string[]): Promise<Trial | undefined> {
  const isReins = (await world.exec(['--help'])).stdout.includes('Usage: reins')
  return isReins ? plainCommand(world, args) : undefined
}
