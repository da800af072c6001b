import { type RunOptions, type RunResult, run } from './process.ts'

/** Settings through which a repository could have git run a program of its choosing. */
const INERT_CONFIG = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'protocol.ext.allow=never',
  'log.showSignature=false',
]

/** Our own calls to git: no hook, monitor, pager or password prompt runs. */
export function git(args: readonly string[], options: RunOptions): Promise<RunResult> {
  const env = { ...options.env, GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0' }
  return run('git', ['--no-pager', ...INERT_CONFIG.flatMap((entry) => ['-c', entry]), ...args], { ...options, env })
}
