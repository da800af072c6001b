// One small file for each turn that changed something. Only the process that runs a turn writes its file.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { isObject, parseJson } from '../../base/schema.ts'
import { attempt } from '../attempt.ts'
import { replaceFile } from '../replace-file.ts'
import type { Store } from './store.ts'
import type { Version } from './versions.ts'
import type { Wait } from './waits.ts'

export interface Turn {
  id: string
  label: string
  conversationId: string
  startedAt: number
}

export interface TurnRecord extends Turn {
  /** Its name in the store. */
  file: string
  pid: number
  /** False while it runs, and for ever if its process was killed. */
  ended: boolean
  /** Snapshots of the whole folder, taken only if the turn ran something that could change any file. */
  before?: string
  after?: string
  /** When the agent was only waiting, for its model or for the user. Whatever was written then is not its work. */
  waits?: Wait[]
  /** Files that were last written in a wait, as the turn ended. Their times may have changed since. */
  foreign?: string[]
  /** Files saved one by one, by absolute path. These outrank the snapshots. */
  files: Record<string, SavedFile>
}

interface SavedFile {
  before: Version
  after?: Version
  /** `before` is what someone else saved in the middle of the turn. */
  isShared?: boolean
}

export function saveTurn(store: Store, turn: TurnRecord): void {
  replaceFile(store.path('turns', turn.file), Buffer.from(JSON.stringify(turn)))
}

export function turnFiles(store: Store): string[] {
  return (attempt(() => readdirSync(store.path('turns'))) ?? []).filter((name) => name.endsWith('.json')).sort()
}

/** Oldest first. */
export function readTurns(store: Store): TurnRecord[] {
  return turnFiles(store)
    .map((file) => parseJson(attempt(() => readFileSync(store.path('turns', file), 'utf8')) ?? ''))
    .filter(isObject) as unknown as TurnRecord[]
}

/** An open turn touches its file this often, so that we know when it was killed. */
export const HEARTBEAT_MS = 200

export function lastAliveAt(store: Store, turn: TurnRecord): number {
  return statSync(store.path('turns', turn.file)).mtimeMs
}

export function isRunning(store: Store, turn: TurnRecord): boolean {
  const isRecent = (): boolean => Date.now() - lastAliveAt(store, turn) < 50 * HEARTBEAT_MS
  return !turn.ended && isRecent() && attempt(() => process.kill(turn.pid, 0)) === true
}
