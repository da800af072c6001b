import type { ChildProcess } from 'node:child_process'
import type { Env } from '../../base/env.ts'
import { run, startGroup } from '../../base/process.ts'
import type { ToolContext } from '../types.ts'
import { bundledRipgrep } from './bundled-ripgrep.ts'

export interface Found {
  text: string
  /** Set when the search was cut short, saying why. */
  caveat?: string
  /** Whether it was cut short for finding more than `maxBytes`. */
  isFull?: boolean
}

const TIMEOUT_SECONDS = 20
const MAX_BYTES = 32 * 1024 * 1024
/** No config, because it could name a preprocessor to run or change the output that we parse. */
const ALWAYS = ['--no-config', '--no-messages', '--no-ignore-messages', '--no-require-git', '--color=never']
/** One glob each: ripgrep looks plain names up in a table, but runs a regular expression for braces. */
export const SKIP_VERSION_CONTROL = ['.git', '.hg', '.svn', '.jj'].map((name) => `--glob=!${name}`)

const program = bundledRipgrep() ?? 'rg'

/** For output that is read as it comes. */
export function startRipgrep(args: readonly string[], cwd: string, env: Env): ChildProcess {
  return startGroup(program, [...ALWAYS, ...args], { cwd, env, stdio: ['ignore', 'pipe', 'ignore'] })
}

export async function ripgrep(
  args: readonly string[],
  cwd: string,
  { env, signal }: Pick<ToolContext, 'env' | 'signal'>,
  maxBytes = MAX_BYTES,
): Promise<Found> {
  const limits = { timeoutMs: TIMEOUT_SECONDS * 1000, maxBytes, endsWhenFull: true }
  const { ending, code, stdout, stderr, truncated } = await run(program, [...ALWAYS, ...args], {
    cwd,
    env,
    signal,
    ...limits,
  })
  signal.throwIfAborted()
  if (ending === 'unstartable') throw new Error(`ripgrep cannot start (${stderr}). Install it as rg on the PATH.`)
  // Without a message, code 2 only means that some file could not be opened.
  if (code > 1 && stderr && ending === 'exited') throw new Error(stderr.trim())
  if (ending === 'timeout') return { text: stdout, caveat: incomplete(`it took over ${TIMEOUT_SECONDS} s`) }
  return truncated ? { text: stdout, caveat: incomplete('it found too much'), isFull: true } : { text: stdout }
}

function incomplete(cause: string): string {
  return `[The search is incomplete, because ${cause}. Narrow the path or the pattern.]`
}
