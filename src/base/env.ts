import { NEVER_MS } from './async.ts'

/** Always passed in: one process may hold many conversations, each with an environment of its own. */
export type Env = Readonly<Record<string, string | undefined>>

export function isOn(env: Env, name: string): boolean {
  return /^(1|true|yes|on)$/i.test(env[name]?.trim() ?? '')
}

/** Anything but a positive whole number is ignored, so a typo cannot lift a limit. */
export function positiveInteger(env: Env, name: string): number | undefined {
  const value = Number(env[name])
  return Number.isSafeInteger(value) && value > 0 ? value : undefined
}

/** A time limit in milliseconds. `0` turns it off. */
export function duration(env: Env, name: string, fallback: number): number {
  return env[name] === '0' ? NEVER_MS : Math.min(positiveInteger(env, name) ?? fallback, NEVER_MS)
}

/** The first of these variables that is set to something. */
export function firstSet(env: Env, names: readonly string[] = []): { name: string; value: string } | undefined {
  for (const name of names) {
    const value = env[name]?.trim()
    if (value) return { name, value }
  }
  return undefined
}
