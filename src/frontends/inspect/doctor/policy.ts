import type { Policy } from '../../../permissions/types.ts'
import type { Setup } from '../../../setup/types.ts'

/** What holds at the start of a conversation in the default mode. */
export function policyOf({ places, rules, extraDirs, settings, env }: Setup): Policy {
  const folders = { root: places.launchDir, cwd: places.launchDir, extraDirs, ownDirs: { readable: [], writable: [] } }
  return { mode: 'default', rules, limits: [], places, settings, env, sandboxed: false, ...folders }
}
