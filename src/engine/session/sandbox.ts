import { policyOf } from '../gate/policy.ts'
import type { Runtime } from './runtime.ts'

/** Starts or ends the sandbox, as the settings now say. Throws `UserError` if it cannot start. */
export async function syncSandbox(runtime: Runtime): Promise<void> {
  const { sandbox, setup, host } = runtime
  if (!setup.settings.sandbox?.enabled) {
    runtime.sandbox = undefined
    await sandbox?.close()
  } else if (!sandbox) {
    const { startSandbox } = await import('../../permissions/sandbox/sandbox.ts')
    const askHost = async (name: string): Promise<boolean> =>
      (await host.confirm?.(`Let sandboxed commands reach ${name}?`)) ?? false
    runtime.sandbox = await startSandbox(() => policyOf(runtime.main), askHost)
  }
}
