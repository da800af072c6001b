// What the file tools check before they open a file, and how they turn its bytes into text.
import { readdirSync, readFileSync, type Stats, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { likelyMeant } from '../../base/text.ts'
import type { ToolContext } from '../types.ts'

export const MIB = 1024 * 1024
const MAX_LISTED = 30

/** `undefined` if nothing is there. Refuses what is not a regular file, since opening a FIFO or device can hang. */
export function statFile(path: string, context: ToolContext): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats || stats.isFile()) return stats
  if (stats.isDirectory()) throw new Error(`${path} is a directory, not a file. ${contentsOf(path, context)}`)
  throw new Error(`${path} is a device, FIFO or socket, not a regular file.`)
}

function contentsOf(folder: string, context: ToolContext): string {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => name !== '.git')
  const names = entries
    .slice(0, MAX_LISTED)
    .filter(({ name }) => context.mayRead(join(folder, name)))
    .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''))
  if (entries.length > MAX_LISTED) names.push('…')
  return names.length > 0 ? `Call again with one of its files: ${names.join(', ')}` : 'It has no files to read.'
}

export function notFound(path: string, context: ToolContext): Error {
  const folder = dirname(path)
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : []
  const near = likelyMeant(basename(path), names)
  const hint =
    near && near !== basename(path) && context.mayRead(join(folder, near))
      ? `Did you mean ${join(folder, near)}?`
      : `The working directory is ${context.workspace.cwd}.`
  return new Error(`${path} does not exist. ${hint}`)
}

export function readWhole(path: string, stats: Stats, maxMib: number): Buffer {
  if (stats.size > maxMib * MIB) {
    throw new Error(`${path} is ${Math.ceil(stats.size / MIB)} MiB, and the limit is ${maxMib} MiB. Use Bash for it.`)
  }
  return readFileSync(path)
}

export function refuseUtf16(path: string, start: Buffer): void {
  if (['fffe', 'feff'].includes(start.toString('hex', 0, 2))) {
    throw new Error(`${path} is UTF-16, and the file tools work on UTF-8. Use iconv in Bash.`)
  }
}

/** A file's text as the model is shown it: without a byte order mark, and with plain line ends. */
export function shownText(bytes: Buffer): string {
  return bytes
    .toString()
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
}
