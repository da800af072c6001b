import { constants } from 'node:os'

const CLOSE_TIMEOUT_MS = 5000

/**
 * On one of the signals, or once nobody reads stdout, closes what is running and exits as a shell would report that
 * signal. A second signal exits at once.
 */
export function closeOnSignals(
  current: () => { close(): Promise<void> } | undefined,
  signals: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'],
): { isEnding(): boolean } {
  let isEnding = false
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    const exit = (): never => process.exit(128 + constants.signals[signal])
    if (isEnding && signal !== 'SIGPIPE') exit()
    isEnding = true
    setTimeout(exit, CLOSE_TIMEOUT_MS)
    await current()?.close()
    exit()
  }
  for (const signal of signals) process.on(signal, end)
  process.stdout.on('error', () => end('SIGPIPE'))
  return { isEnding: () => isEnding }
}

/** Never resolves. For a front end that has finished while `closeOnSignals` is about to exit with the signal's code. */
export function exitBySignal(): Promise<never> {
  return new Promise(() => {})
}
