/** The longest that a timer can wait. */
export const NEVER_MS = 2 ** 31 - 1

/** Resolves to `undefined` as soon as the signal aborts, whatever becomes of the promise. */
export function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const abort = (): void => resolve(undefined)
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}

/** The work's result, or `undefined` once the time is up or the signal fires. The work itself goes on. */
export function within<T>(work: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const release = (): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', giveUp)
    }
    const giveUp = (): void => {
      release()
      resolve(undefined)
    }
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : ms)
    signal?.addEventListener('abort', giveUp)
    work.finally(release).then(resolve, reject)
  })
}
