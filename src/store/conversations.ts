// Where conversations are kept, and which process has one open.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf } from '../base/errors.ts'

const MAX_FOLDER_NAME = 200

export function isConversationId(text: string): boolean {
  return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text)
}

/** Named as Claude Code names it, so that `configDir` may be theirs or ours. */
export function projectFolder(configDir: string, cwd: string): string {
  const path = cwd.normalize('NFC')
  const name = path.replace(/[^A-Za-z0-9]/g, '-')
  if (name.length <= MAX_FOLDER_NAME) return join(configDir, 'projects', name)
  const hash = path.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0)
  return join(configDir, 'projects', `${name.slice(0, MAX_FOLDER_NAME)}-${Math.abs(hash).toString(36)}`)
}

/** Holds what belongs to a transcript: subagents' transcripts and saved output. */
export function sideFolder(transcriptPath: string): string {
  return transcriptPath.replace(/\.jsonl$/, '')
}

/** Marks the conversation as open here, and returns how to lift the mark; or nothing, where it cannot write. */
export function markOpen(transcriptPath: string): (() => void) | undefined {
  const marker = markerOf(transcriptPath)
  try {
    mkdirSync(dirname(marker), { recursive: true, mode: 0o700 })
    writeFileSync(marker, String(process.pid))
    return () => rmSync(marker, { force: true })
  } catch {
    return undefined
  }
}

export function isOpen(transcriptPath: string): boolean {
  try {
    const pid = Number(readFileSync(markerOf(transcriptPath), 'utf8'))
    return pid > 0 && process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

function markerOf(transcriptPath: string): string {
  return `${sideFolder(transcriptPath)}.open`
}
