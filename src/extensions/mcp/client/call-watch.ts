import { callMs, silenceMs } from '../limits.ts'
import type { Link } from './link.ts'

export interface CallWatch {
  /** Fires, with a reason that names the limit, when the call is to be given up. */
  signal: AbortSignal
  onProgress(): void
  release(): void
}

/** A call has two time limits. Progress, or an open question to the user, restarts the one on silence alone. */
export function watchCall({ server, services: { env }, isAsking }: Link, caller: AbortSignal): CallWatch {
  const ending = new AbortController()
  const interrupt = (): void => ending.abort('The call was stopped.')
  const giveUp = (cause: string): void => ending.abort(`The call was given up, and may have run: ${cause}.`)
  const [longest, quietest] = [callMs(server, env), silenceMs(server, env)]
  const setting = server.timeoutMs ? "the server's timeout" : 'MCP_TOOL_TIMEOUT'
  const whole = setTimeout(giveUp, longest, `it timed out after ${longest} ms (${setting})`)
  const silence = setTimeout(() => {
    if (isAsking()) silence.refresh()
    else giveUp(`it timed out after ${quietest} ms without progress (CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT)`)
  }, quietest)
  caller.addEventListener('abort', interrupt)
  return {
    signal: ending.signal,
    onProgress: () => silence.refresh(),
    release() {
      clearTimeout(whole)
      clearTimeout(silence)
      caller.removeEventListener('abort', interrupt)
    },
  }
}
