// A stamp is a file's version at loading time. Comparing stamps shows whether the set-up must be loaded again.
import type { Stats } from 'node:fs'
import { statOf } from './reading/files.ts'
import type { Setup, Stamp } from './types.ts'

/** The paths that are no longer as they were when the set-up was loaded. */
export function changedStamps(setup: Setup, kind?: Stamp['kind']): Stamp[] {
  return setup.stamps.filter(
    (stamp) => (!kind || stamp.kind === kind) && versionOf(statOf(stamp.path)) !== stamp.version,
  )
}

export function versionOf(stats: Stats | undefined): string | undefined {
  return stats && `${stats.ino}:${stats.size}:${stats.ctimeMs}`
}
