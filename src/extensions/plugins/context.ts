// What every plugin operation is given, and the few things that all of them do.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { type PluginFiles, pluginFiles } from '../../setup/plugins/state.ts'
import { formatProblem } from '../../setup/problems.ts'
import type { Problem, Setup } from '../../setup/types.ts'

export interface PluginContext {
  /** As it was before the operation. Load it again afterwards. */
  setup: Setup
  /** One line for each step. It may quote a plugin's text. */
  progress(message: string): void
  /** Asked before a command that a marketplace names is run to fetch a plugin. */
  approveCommand(command: string): Promise<boolean>
  signal?: AbortSignal
}

export const STAGING_PREFIX = '.staging-'

/** The caller's own environment decides where plugins are kept, as it does for settings. */
export function filesOf({ places, options }: Setup): PluginFiles {
  return pluginFiles(places, options.env)
}

/** Runs one of the loader's readers, and turns the errors that it would only report into a failure. */
export function strictly<T>(read: (problems: Problem[]) => T): T {
  const problems: Problem[] = []
  const value = read(problems)
  const errors = problems.filter(isError)
  if (errors.length > 0) throw new UserError(errors.map(formatProblem).join('\n'))
  return value
}

export function distinct(problems: readonly Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()]
}

export function isError({ severity }: Problem): boolean {
  return severity === 'error' || severity === 'fatal'
}

/** A scratch folder on the same file system as the cache, so that finished work moves into place in one step. */
export async function withStaging<T>(setup: Setup, work: (folder: string) => Promise<T>): Promise<T> {
  const { folder } = filesOf(setup)
  mkdirSync(folder, { recursive: true })
  const staging = mkdtempSync(join(folder, STAGING_PREFIX))
  try {
    return await work(staging)
  } finally {
    removeTree(staging)
  }
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 })
}

/** Addresses are shown without the password or token that they may carry. */
export function withoutSecrets(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, '$1').replace(/(https?:\/\/[^?\s]*)\?[^\s#]*/g, '$1')
}
