// A change to one file: planned without side effects, then previewed or applied.
import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import { realPath } from '../../base/paths.ts'
import { attempt } from '../../store/attempt.ts'
import { removeAbandonedDrafts } from '../../store/drafts.ts'
import { replaceFile } from '../../store/replace-file.ts'
import type { Hunk, ToolContext, ToolResult } from '../types.ts'
import { hunksOf } from './hunks.ts'
import { MIB, shownText } from './inspect.ts'
import { type Knowledge, MAX_REMEMBERED_BYTES, versionOf } from './knowledge.ts'

export interface Change {
  path: string
  /** Absent for a new file. */
  before?: Buffer
  after: Buffer
  /** What the model knows of the file afterwards. */
  known: Knowledge
  result(diff: { structuredPatch: Hunk[]; originalFile: string | null }): ToolResult
}

export const MAX_CHANGED_MIB = 64
/** Results are stored and passed to hooks, so a large file is not copied into each. */
const MAX_ORIGINAL_BYTES = MIB

export function applyChange(change: Change, { workspace, outputDir }: ToolContext): ToolResult {
  const { path, before, after, known } = change
  removeAbandonedDrafts(dirname(realPath(path)))
  replaceFile(path, after, undefined, attempt(outputDir))
  // A stale file stays stale: the model has still not seen what someone else changed in it.
  if (known !== 'stale') {
    const text = after.length <= MAX_REMEMBERED_BYTES ? shownText(after) : undefined
    workspace.seen.set(realPath(path), { version: versionOf(statSync(path)), partial: known === 'partial', text })
  }
  const originalFile = before && before.length <= MAX_ORIGINAL_BYTES ? before.toString() : null
  return change.result({ structuredPatch: before ? hunksOf(change) : [], originalFile })
}
