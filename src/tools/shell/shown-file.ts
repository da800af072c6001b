import { statSync } from 'node:fs'
import { markSeen } from '../files/inspect.ts'
import { resolvePath } from '../paths.ts'
import type { ToolContext } from '../types.ts'

const VIEWER = /^\s*(?:cat|nl|bat|head|tail|sed\s+-n|grep|rg)\s[^|&;<>$`\n]*$/
const LAST_WORD = /\s(?:'([^']+)'|"([^"]+)"|([^\s'"]+))$/
const MAX_COMMAND_CHARS = 2000

/** A simple command that prints a file counts as reading it. */
export function noteShownFile(command: string, context: ToolContext): void {
  if (command.length > MAX_COMMAND_CHARS || !VIEWER.test(command)) return
  const name = LAST_WORD.exec(command.trimEnd())?.slice(1).find(Boolean)
  if (!name) return
  const path = resolvePath(name, context)
  try {
    const stats = statSync(path)
    if (stats.isFile()) markSeen(path, stats, context.workspace)
  } catch {
    // The last word was not a file.
  }
}
