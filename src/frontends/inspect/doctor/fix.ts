// Applies the safe repairs, to the user's and the project's own files alone.
import { chmodSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createPatch } from 'diff'
import { isInside, realPath } from '../../../base/paths.ts'
import { readText } from '../../../setup/files.ts'
import type { Places } from '../../../setup/types.ts'
import { updateTextFile } from '../../../store/json-file.ts'
import { repeatedKeys } from '../../../store/json-syntax.ts'
import type { Diagnosis } from './diagnose.ts'
import type { Finding } from './finding.ts'

export interface Repair {
  file: string
  /** A unified diff without its header, or a line that names a change of mode. */
  diff: string
  apply(): Promise<void>
}

export function planRepairs({ findings, places }: Diagnosis): Repair[] {
  const edited = new Set(findings.flatMap(({ file, repair }) => (repair ? file : [])))
  const scripts = new Set(findings.flatMap(({ needsRunBit }) => needsRunBit ?? []))
  const edits = [...edited].flatMap((file) => {
    const before = readText(file, []) ?? ''
    // With a key repeated, a path into the file could lead to the wrong one.
    if (file.endsWith('.json') && repeatedKeys(before).length > 0) return []
    const after = findings.filter((finding) => finding.file === file).reduce(repaired, before)
    const diff = createPatch(file, before, after).replace(/^[\s\S]*?(?=^@@)/m, '')
    return after === before
      ? []
      : { file, diff, apply: () => updateTextFile(file, (text) => (text === before ? after : text)) }
  })
  const modes = [...scripts].map((file) => ({ file, diff: 'chmod +x\n', apply: async () => makeExecutable(file) }))
  return [...edits, ...modes].filter(({ file }) => isOwn(file, places))
}

/** A repair throws where another fault is in its way, such as a list in place of an object. Its finding then stays. */
function repaired(text: string, { repair }: Finding): string {
  try {
    return repair?.(text) ?? text
  } catch {
    return text
  }
}

/** Not an installed plugin's or an administrator's file, nor one that a link in the project leads out to. */
function isOwn(file: string, { projectRoot, claudeDir, claudeStateFile }: Places): boolean {
  if (isInside(join(claudeDir, 'plugins'), file)) return false
  return file === claudeStateFile || isInside(claudeDir, file) || isInside(projectRoot, realPath(file))
}

/** For those who may read it. */
function makeExecutable(file: string): void {
  const { mode } = statSync(file)
  chmodSync(file, mode | ((mode & 0o444) >> 2))
}
