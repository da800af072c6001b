// What the `plugin` commands share: their context, output and questions.
import { createInterface } from 'node:readline/promises'
import { Option } from 'commander'
import { UserError } from '../../../base/errors.ts'
import { printable } from '../../../base/text.ts'
import type { PluginContext } from '../../../extensions/plugins/context.ts'
import { loadSetup } from '../../../setup/load.ts'
import { INSTALL_SCOPES } from '../../../setup/plugins/state.ts'
import { formatProblem } from '../../../setup/problems.ts'
import type { Setup } from '../../../setup/types.ts'

export function scopeOption(meaning: string, scopes: readonly string[] = INSTALL_SCOPES): Option {
  return new Option('-s, --scope <scope>', meaning).choices(scopes)
}

export function say(text: string): void {
  process.stdout.write(`${printable(text)}\n`)
}

export function sayJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)
}

/** Settings that do not parse may hold a policy, so they stop every command. */
export async function currentSetup(): Promise<Setup> {
  const setup = await loadSetup({ cwd: process.cwd(), env: process.env })
  const fatal = setup.problems.filter(({ severity }) => severity === 'fatal')
  if (fatal.length > 0) throw new UserError(fatal.map(formatProblem).join('\n'))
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
      progress: (message) => process.stderr.write(`${printable(message)}\n`),
      approveCommand: async (command) => yes || ((await ask(`Run \`${command}\` to fetch the plugin?`)) ?? false),
    })
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
  }
}

/** `undefined` when there is nobody to ask. */
export async function ask(question: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return undefined
  const lines = createInterface({ input: process.stdin, output: process.stdout })
  const closed = new Promise<string>((resolve) => lines.once('close', () => resolve('')))
  const answer = await Promise.race([lines.question(`${printable(question)} [y/N] `).catch(() => ''), closed])
  lines.close()
  return /^y(es)?$/i.test(answer.trim())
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
