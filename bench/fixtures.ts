import { markdown } from '../test/support/config.ts'
import type { World } from '../test/support/world.ts'

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index))

/** Whether a request holds this many different receipts: texts such as "7-ran" that only a tool's result contains. */
export const hasReceipts = (count: number) => (request: string) => new Set(request.match(/\d+-ran/g)).size === count

/** Writes small source files, a hundred to a folder. */
export function writeSourceTree(world: World, count: number): void {
  for (let i = 0; i < count; i++) {
    const folder = `src/package${Math.floor(i / 10_000)}/module${Math.floor(i / 100)}`
    world.files({ [`${folder}/file${i}.ts`]: `export const value${i} = ${i}\n`.repeat(20) })
  }
}

export function writeSkills(world: World, count: number): void {
  for (let i = 0; i < count; i++) {
    const skill = markdown({ description: `Handles topic ${i} of the handbook` }, 'Step.\n'.repeat(300))
    world.files({ [`.claude/skills/s${i}/SKILL.md`]: skill })
  }
}
