import { markdown } from '../test/support/config.ts'
import type { World } from '../test/support/world.ts'

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index))

/** Whether a request holds this many different receipts: texts such as "7-ran" that only a tool's result contains. */
export const hasReceipts = (count: number) => (request: string) => new Set(request.match(/\d+-ran/g)).size === count

export function writeSkills(world: World, count: number): void {
  for (let i = 0; i < count; i++) {
    const skill = markdown({ description: `Handles topic ${i} of the handbook` }, 'Step.\n'.repeat(300))
    world.files({ [`.claude/skills/s${i}/SKILL.md`]: skill })
  }
}
