// What was typed in this folder before, one JSON string a line, beside its transcripts.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseJson } from '../../../base/schema.ts'
import type { Places } from '../../../setup/types.ts'
import { projectFolder } from '../../../store/conversations.ts'

/** A longer prompt is a paste. It is in the transcript, and would slow every start. */
const MAX_CHARACTERS = 10_000

function historyFile({ reinsDir, launchDir }: Places): string {
  return join(projectFolder(reinsDir, launchDir), 'prompt-history')
}

/** Oldest first. */
export function readHistory(places: Places, limit: number): string[] {
  const file = historyFile(places)
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : []
  return lines
    .slice(-limit)
    .map(parseJson)
    .filter((text) => typeof text === 'string')
}

export function appendHistory(places: Places, text: string): void {
  if (text.length > MAX_CHARACTERS) return
  const file = historyFile(places)
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
    appendFileSync(file, `${JSON.stringify(text)}\n`, { mode: 0o600 })
  } catch {
    // The engine already warns that this folder cannot be written, and the prompt must still be sent.
  }
}
