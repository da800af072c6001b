import { statSync } from 'node:fs'
import { markSeen } from '../files/knowledge.ts'
import { resolvePath } from '../paths.ts'
import type { ToolContext } from '../types.ts'

const VIEWER = /^\s*(?:cat|nl|bat|head|tail|sed\s+-n|grep|rg)\s[^|&;<>$`\n]*$/
const LAST_WORD = /\s(?:'([^']+)'|"([^"]+)"|([^\s'"]+))$/
const MAX_COMMAND_CHARS = 2000

/** A simple command that prints a file counts as reading it. Returns that file. */
export function noteShownFile(command: string, context: ToolContext): string | undefined {
  if (command.length > MAX_COMMAND_CHARS || !VIEWER.test(command)) return undefined
  const name = LAST_WORD.exec(command.trimEnd())?.slice(1).find(Boolean)
  if (!name) return undefined
  const path = resolvePath(name, context)
  try {
    const stats = statSync(path)
    if (!stats.isFile()) return undefined
    markSeen(path, stats, context.workspace)
    return path
  } catch {
    // The last word was not a file.
    return undefined
  }
}
