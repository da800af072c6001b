// Looking at the disk without throwing: most of the paths that the loader tries do not exist.
import { isUtf8 } from 'node:buffer'
import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { messageOf } from '../../base/errors.ts'
import { lineAt } from '../../store/json-syntax.ts'
import type { Problem } from '../types.ts'

const MAX_MEGABYTES = 64

/** `undefined` also for a link that loops, and for a path below a file or a closed folder. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false
}

/** In order of name, so that every machine loads the same set-up. */
export function entriesOf(folder: string, problems: Problem[]): Dirent[] {
  if (!isFolder(folder)) return []
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))
  } catch (error) {
    problems.push({ severity: 'error', file: folder, message: `The folder cannot be read: ${messageOf(error)}.` })
    return []
  }
}

/** `undefined` for a file that is missing, and, with a problem, for one that cannot be read. */
export function readText(
  file: string,
  problems: Problem[],
  severity: Problem['severity'] = 'error',
  stats = statOf(file),
): string | undefined {
  if (!stats) return undefined
  const refuse = (cause: string): undefined => void problems.push({ severity, file, message: cause })
  if (!stats.isFile()) return refuse('This is not a regular file, so it cannot be read.')
  if (stats.size > MAX_MEGABYTES * 1024 * 1024) return refuse(`The file is over the limit of ${MAX_MEGABYTES} MB.`)
  try {
    const bytes = readFileSync(file)
    if (bytes.includes(0)) return refuse('The file is not UTF-8 text (UTF-16, perhaps). Save it as UTF-8.')
    const text = bytes.toString()
    if (isUtf8(bytes)) return text
    // In settings, a deny rule with a misread letter would never match. Other files are used with a warning.
    const isFatal = severity === 'fatal'
    const line = lineAt(text, text.indexOf('\uFFFD'))
    const message = 'A character here is not UTF-8, so it cannot be read. Save the file as UTF-8.'
    problems.push({ severity: isFatal ? severity : 'warning', file, line, message })
    return isFatal ? undefined : text
  } catch (error) {
    return refuse(`The file cannot be read: ${messageOf(error)}.`)
  }
}
