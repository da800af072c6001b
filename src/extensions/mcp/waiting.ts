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
