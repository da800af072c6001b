// Loads the set-up, and loads it again when its files change. If the new one is faulty, the old one stays in force.

import { messageOf, UserError } from '../../base/errors.ts'
import { loadSetup } from '../../setup/load.ts'
import { throwIfFatal } from '../../setup/problems.ts'
import { changedStamps } from '../../setup/stamps.ts'
import { isWithheld } from '../../setup/trust/trust.ts'
import type { Setup, SetupOptions, Stamp } from '../../setup/types.ts'
import type { Host } from '../events.ts'
import { fire } from '../hooks/fire.ts'
import { syncFileWatcher } from '../hooks/watch.ts'
import { childEnvOf } from './child-env.ts'
import { type Runtime, reportProblems, warn } from './runtime.ts'
import { syncSandbox } from './sandbox.ts'
import { syncServers } from './servers.ts'

/** Throws if a file does not parse or the project is not trusted: its guards must never be skipped in silence. */
export async function usableSetup(options: SetupOptions, host: Host): Promise<Setup> {
  const setup = await loadSetup(options)
  throwIfFatal(setup.problems)
  if (!isWithheld(setup.trust) && setup.mcpServers.every(({ state }) => state !== 'unapproved')) return setup
  const { seekConsent } = await import('./consent.ts')
  return (await seekConsent(setup, host)) ? usableSetup(options, host) : setup
}

/** Reloads only if a file has changed. `kind` narrows which files are looked at. */
export async function refreshSetup(runtime: Runtime, kind?: Stamp['kind']): Promise<void> {
  const changed = changedStamps(runtime.setup, kind)
  if (changed.length === 0) return
  // Calls that run side by side wait for the same reload.
  runtime.reloading ??= applyChanges(runtime, changed).finally(() => {
    runtime.reloading = undefined
  })
  await runtime.reloading
}

/** `changes` lets a host replace its own hooks, servers or settings. */
export async function reloadSetup(runtime: Runtime, changes?: Partial<SetupOptions>): Promise<void> {
  const before = runtime.setup
  runtime.setup = await usableSetup({ ...before.options, ...changes }, runtime.host)
  runtime.childEnv = childEnvOf(runtime.setup, runtime.models)
  reportProblems(runtime, runtime.setup.problems)
  await syncServers(runtime, before)
  await syncSandbox(runtime)
  await syncFileWatcher(runtime)
  runtime.host.emit({ type: 'status' })
}

async function applyChanges(runtime: Runtime, changed: readonly Stamp[]): Promise<void> {
  try {
    for (const { kind, scope, path } of changed) {
      const source = kind === 'definitions' ? 'skills' : `${scope === 'managed' ? 'policy' : scope}_settings`
      const { block } = await fire(runtime.main, 'ConfigChange', { source, file_path: path })
      if (block !== undefined && scope !== 'managed')
        throw new UserError(`A ConfigChange hook refused the change to ${path}: ${block}`)
    }
    await reloadSetup(runtime)
  } catch (error) {
    runtime.setup = { ...runtime.setup, stamps: (await loadSetup(runtime.setup.options)).stamps }
    warn(runtime, `The set-up has changed, but the earlier one stays in force.\n${messageOf(error)}`, 'once')
  }
}
