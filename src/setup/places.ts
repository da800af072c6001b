import { userInfo } from 'node:os'
import { join, resolve } from 'node:path'
import type { Env } from '../base/env.ts'
import { absolutePath, ancestors, realPath } from '../base/paths.ts'
import { statOf } from './reading/files.ts'
import type { Places } from './types.ts'

const MACHINE_POLICY_DIRS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
}

/** `env` is the caller's own, without the settings' `env`: no settings file can move the config folders. */
export function findPlaces(cwd: string, env: Env): Places {
  const launchDir = realPath(resolve(cwd))
  const home = realPath(resolve(env.HOME || env.USERPROFILE || userInfo().homedir))
  const named = (variable: string): string | undefined =>
    env[variable] ? absolutePath(env[variable], launchDir, home) : undefined
  const configDir = named('CLAUDE_CONFIG_DIR')
  const machineDir = MACHINE_POLICY_DIRS[process.platform] ?? '/etc/claude-code'
  const standIn = named('REINS_MANAGED_DIR')
  return {
    launchDir,
    projectRoot: ancestors(launchDir).find((folder) => statOf(join(folder, '.git'))) ?? launchDir,
    home,
    claudeDir: configDir ?? join(home, '.claude'),
    claudeStateFile: join(configDir ?? home, '.claude.json'),
    reinsDir: named('REINS_HOME') ?? join(home, '.reins'),
    // A variable may bring policy to a machine that has none, but never replace an administrator's.
    managedDir: standIn && !statOf(machineDir) ? standIn : machineDir,
  }
}
