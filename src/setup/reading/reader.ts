// What every reader of configuration is handed.
import type { Stats } from 'node:fs'
import type { Env } from '../../base/env.ts'
import type { JsonPart, Places, PluginIdentity, Problem, Scope } from '../types.ts'
import { problemAt } from './json-part.ts'

/** Something of the project's that runs code or grants access. */
export interface Grant {
  summary: string
  /** What trust is given to, where the summary does not say it all. */
  content?: unknown
  runsCode?: boolean
  /** For a script: its inode, size and time, taken before it was read. */
  version?: string
  part: JsonPart
}

export interface SourceContext {
  places: Places
  /** For `${VAR}` in servers' entries. */
  env: Env
  problems: Problem[]
  /** Whether a grant may apply. Absent for sources that need no trust. */
  admit?(grant: Grant): boolean
  /** Called for each file and folder that is looked at, so that a later change can be noticed. */
  stamp?(path: string, stats: Stats | undefined): void
}

export interface Reader extends SourceContext {
  scope: Scope
  plugin?: PluginIdentity
  /** The project is trusted only because Claude Code trusts it. */
  hasBorrowedTrust?: boolean
  /** The MCP server whose entry is being read. */
  server?: string
}

/** Records the grant for the trust check, and says whether it may apply. */
export function admits(reader: Reader, grant: Grant): boolean {
  return reader.admit?.(grant) ?? true
}

/** Returns nothing, so that a reader can report and give up in one statement. */
export function report(
  { problems, plugin, server }: Pick<Reader, 'problems' | 'plugin' | 'server'>,
  ...problem: Parameters<typeof problemAt>
): undefined {
  problems.push({ ...problemAt(...problem), plugin: plugin?.id, server })
  return undefined
}

/** For a spelling that works here and not in Claude Code. */
export function reportSpelling(
  reader: Reader,
  part: JsonPart,
  { written, proper, repair }: { written: string; proper: string; repair?: Problem['repair'] },
): void {
  const message = `Reins reads ${written} as ${proper}, but Claude Code does not.`
  report(reader, part, 'note', message, `Write ${proper}.`, repair)
}
