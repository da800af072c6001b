import { resolve } from 'node:path'
import { printable } from '../../base/text.ts'
import { readText, statOf } from '../../setup/reading/files.ts'

const COMPLAINT =
  /^(?:spawn (.+) E[A-Z]+|(?:.*: )?(.+): (?:not found|No such file or directory|Permission denied|cannot execute.*|.*bad interpreter.*))$/m
const MAX_COMPLAINT = 1000
const CRLF = 'its script has Windows line ends (CRLF). Save it with LF.'

/** The shell says "not found" of a script that is there, so the real cause is looked for. */
export function whyUnstartable(stderr: string, code: number, directory: string): string {
  if (/env: .*(\\r|\r)/.test(stderr)) return CRLF
  const [, spawned, named = spawned] = COMPLAINT.exec(stderr.slice(-MAX_COMPLAINT)) ?? []
  const path = named?.includes('/') ? resolve(directory, named) : undefined
  const stats = path ? statOf(path) : undefined
  if (path && stats?.isFile()) {
    if ((stats.mode & 0o111) === 0) return `${path} is not executable. Run chmod +x on it.`
    if (/^#!.*\r\n/.test(readText(path, []) ?? '')) return CRLF
  }
  return printable(stderr).trim() || `it ended with exit code ${code}`
}
