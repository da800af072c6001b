// `apiKeyHelper`: a command of the user's that prints a key.
import { positiveInteger } from '../base/env.ts'
import { run } from '../base/process.ts'
import { clip } from '../base/text.ts'
import { ModelError } from './failures.ts'
import type { ModelsOptions } from './types.ts'

export const HELPER = 'apiKeyHelper'
const LIFETIME_MS = 5 * 60_000
const TIMEOUT_MS = 2 * 60_000

export interface HelperKey {
  value: string
  expires: number
}

export async function runKeyHelper(
  { cwd, env, apiKeyHelper = '' }: ModelsOptions,
  signal?: AbortSignal,
): Promise<HelperKey> {
  const result = await run('/bin/sh', ['-c', apiKeyHelper], { cwd, env, signal, timeoutMs: TIMEOUT_MS })
  const value = result.stdout.trim()
  if (result.code !== 0 || !value) {
    const outcome = result.ending === 'timeout' ? 'timed out' : `gave no key (exit code ${result.code})`
    throw new ModelError('authentication_failed', `${HELPER} ${outcome}. ${clip(result.stderr.trim(), 500)}`.trim())
  }
  return { value, expires: Date.now() + (positiveInteger(env, 'CLAUDE_CODE_API_KEY_HELPER_TTL_MS') ?? LIFETIME_MS) }
}
