// What the `plugin` commands share: their options and their context.
import { Option } from 'commander'
import { UserError } from '../../../base/errors.ts'
import type { PluginContext } from '../../../extensions/plugins/context.ts'
import { complain } from '../../../frontends/shared/diagnostics.ts'
import { loadSetup } from '../../../setup/load.ts'
import { INSTALL_SCOPES } from '../../../setup/plugins/state.ts'
import { throwIfFatal } from '../../../setup/problems.ts'
import type { Setup } from '../../../setup/types.ts'
import { ask } from '../../console.ts'

export function scopeOption(meaning: string, scopes: readonly string[] = INSTALL_SCOPES): Option {
  return new Option('-s, --scope <scope>', meaning).choices(scopes)
}

/** Settings that do not parse may hold a policy, so they stop every command. */
export async function currentSetup(): Promise<Setup> {
  const setup = await loadSetup({ cwd: process.cwd(), env: process.env })
  throwIfFatal(setup.problems)
  return setup
}

/** An interruption aborts the work instead of ending the process, so that it can clear up. */
export async function withContext<T>(
  yes: boolean | undefined,
  work: (context: PluginContext) => Promise<T>,
): Promise<T> {
  const stop = new AbortController()
  const interrupt = (): void => stop.abort(new UserError('Interrupted.'))
  const setup = await currentSetup()
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt)
  try {
    return await work({
      setup,
      signal: stop.signal,
      progress: complain,
      approveCommand: async (command) => yes || ((await ask(`Run \`${command}\` to fetch the plugin?`)) ?? false),
    })
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
  }
}

/** One failure does not hold up the rest, and all are reported at the end. */
export async function forEachOf(
  names: readonly string[],
  work: (name: string) => Promise<void>,
  signal?: AbortSignal,
): Promise<void> {
  const failures: string[] = []
  for (const name of names)
    await work(name).catch((error) => {
      if (!(error instanceof UserError) || signal?.aborted) throw error
      failures.push(names.length > 1 ? `${name}: ${error.message}` : error.message)
    })
  if (failures.length > 0) throw new UserError(failures.join('\n'))
}
