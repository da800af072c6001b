import { constants } from 'node:os'

const PATIENCE_MS = 5000

/** Ends the session and its children when the process is told to end, or when nobody reads its output any more. */
export function closeOnSignals(
  current: () => { close(): Promise<void> } | undefined,
  signals: readonly NodeJS.Signals[],
): { isEnding(): boolean } {
  let isEnding = false
  const end = async (signal: NodeJS.Signals): Promise<void> => {
    const exit = (): never => process.exit(128 + constants.signals[signal])
    if (isEnding && signal !== 'SIGPIPE') exit()
    isEnding = true
    setTimeout(exit, PATIENCE_MS)
    await current()?.close()
    exit()
  }
  for (const signal of signals) process.on(signal, end)
  process.stdout.on('error', () => end('SIGPIPE'))
  return { isEnding: () => isEnding }
}
