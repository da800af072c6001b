import { loadSetup } from '../../src/setup/load.ts'
import { formatProblem } from '../../src/setup/problems.ts'
import type { Setup, SetupOptions } from '../../src/setup/types.ts'
import type { World } from '../support/index.ts'

/** Loads the world's files as the program would. Managed settings are in `~/managed`. */
export function load(world: World, { env, ...options }: Partial<SetupOptions> = {}): Promise<Setup> {
  return loadSetup({
    cwd: world.dir,
    env: world.env({ REINS_MANAGED_DIR: world.homePath('managed'), ...env }),
    ...options,
  })
}

export const reported = (setup: Setup) =>
  setup.problems.map((problem) => `${problem.severity} ${formatProblem(problem).replace(/\S*\/(project|home)\//, '')}`)

export const names = (entries: { name: string }[]) => entries.map(({ name }) => name)

export const ruleTexts = (setup: Setup) => setup.rules.map(({ behavior, text }) => `${behavior} ${text}`)
