import { constants, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs'
import { dirname } from 'node:path'
import { realPath } from '../../base/paths.ts'
import { attempt } from '../attempt.ts'
import { MIB } from './store.ts'

/** What a path held: a blob, and a mode with its file type and all its permissions. `null` is no file. */
export type Version = { id: string; mode: number } | null

export const MAX_FILE_MIB = 50
export const LINK_MODE = constants.S_IFLNK

/** `undefined` for a file that is too large or may not be read. */
export function versionAt(path: string, identify: (bytes: Buffer) => string): Version | undefined {
  const stats = isReachedDirectly(path) ? look(path) : undefined
  if (stats?.isSymbolicLink()) return { id: identify(readlinkSync(path, 'buffer')), mode: LINK_MODE }
  if (!stats || stats.isDirectory()) return null
  const bytes = stats.isFile() && stats.size <= MAX_FILE_MIB * MIB ? attempt(() => readFileSync(path)) : undefined
  return bytes && { id: identify(bytes), mode: stats.mode }
}

export function isSame(a: Version | undefined, b: Version | undefined): boolean {
  return a === b || (!!a && !!b && a.id === b.id && a.mode === b.mode)
}

/** False once a folder on the way has become a symbolic link, which may lead anywhere. */
export function isReachedDirectly(path: string): boolean {
  return realPath(dirname(path)) === dirname(path)
}

export function look(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }))
}
