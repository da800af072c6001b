import { type Stats, unwatchFile, watchFile } from 'node:fs'
import { resolve } from 'node:path'
import { statOf } from '../../setup/reading/files.ts'
import type { Hook } from '../../setup/types.ts'

export type FileEvent = 'add' | 'change' | 'unlink'

export interface FileWatcher {
  /** Watches the files that these hooks' `FileChanged` matchers name, in place of the earlier ones. */
  setHooks(hooks: readonly Hook[]): void
  /** Replaces the paths that hooks asked for with `watchPaths`. Those that matchers name stay. */
  setPaths(paths: string[]): void
  close(): void
}

/** Polling also follows a file that does not exist yet, or that an editor replaces. */
const POLL_MS = 200

export function watchFiles(directory: string, onChange: (path: string, event: FileEvent) => void): FileWatcher {
  let named: string[] = []
  let asked: string[] = []
  const listeners = new Map<string, (now: Stats) => void>()

  const watchOnly = (paths: readonly string[]): void => {
    const wanted = new Set(paths.filter(Boolean).map((path) => resolve(directory, path)))
    for (const [path, listener] of listeners) {
      if (wanted.delete(path)) continue
      unwatchFile(path, listener)
      listeners.delete(path)
    }
    for (const path of wanted) {
      let existed = statOf(path) !== undefined
      const listener = (now: Stats): void => {
        const exists = now.nlink > 0
        if (exists || existed) onChange(path, exists === existed ? 'change' : exists ? 'add' : 'unlink')
        existed = exists
      }
      listeners.set(path, listener)
      watchFile(path, { interval: POLL_MS, persistent: false }, listener)
    }
  }

  return {
    setHooks(hooks) {
      named = hooks
        .flatMap(({ event, matcher }) => (event === 'FileChanged' && matcher ? matcher.split('|') : []))
        .map((name) => name.trim())
      watchOnly([...named, ...asked])
    },
    setPaths(paths) {
      asked = paths
      watchOnly([...named, ...asked])
    },
    close: () => watchOnly([]),
  }
}
