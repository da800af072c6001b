// Unpacks a plugin's zip archive. Nothing is written outside the target folder, and no link leads out of it.
import { createHash } from 'node:crypto'
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { fromBufferPromise } from 'yauzl'
import { messageOf, UserError } from '../../base/errors.ts'
import { isInside, realPath } from '../../base/paths.ts'
import { statOf } from '../reading/files.ts'
import { SizeBudget } from './size-budget.ts'

const FILE_TYPE = 0o170000
const SYMBOLIC_LINK = 0o120000
/** A lone folder with one of these names is the plugin's content, and not a wrapper around it. */
const PLUGIN_FOLDERS = ['.claude-plugin', 'skills', 'commands', 'agents', 'hooks', 'output-styles', 'bin']

export function sha256(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex')
}

/** Returns the plugin's root: the folder itself, or the one folder in it. */
export async function unpack(bytes: Buffer, folder: string): Promise<string> {
  mkdirSync(folder, { recursive: true })
  try {
    // Links come last, so that no file is written through one.
    makeLinks(await writeFiles(bytes, folder), realPath(folder))
  } catch (error) {
    throw new UserError(`The archive cannot be unpacked: ${messageOf(error)}`)
  }
  const [only, ...others] = readdirSync(folder)
  const isWrapped = only && others.length === 0 && !PLUGIN_FOLDERS.includes(only)
  return isWrapped && statOf(join(folder, only))?.isDirectory() ? join(folder, only) : folder
}

/** Unpacks each distinct archive once, into a folder of `cache` that is given this name. */
export async function unpackOnce(file: string, name: string, cache: string): Promise<string> {
  const bytes = readFileSync(file)
  const root = join(cache, sha256(bytes).slice(0, 16), name)
  if (existsSync(root)) return root
  mkdirSync(dirname(root), { recursive: true, mode: 0o700 })
  const staging = mkdtempSync(`${root}-`)
  try {
    renameSync(await unpack(bytes, join(staging, 'files')), root)
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(root)) throw error
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
  return root
}

/** yauzl refuses absolute names, `..`, and entries that are larger than they claim. Returns the links by name. */
async function writeFiles(bytes: Buffer, folder: string): Promise<Map<string, string>> {
  const zip = await fromBufferPromise(bytes)
  const budget = new SizeBudget()
  const links = new Map<string, string>()
  for await (const entry of zip.eachEntry()) {
    budget.spend(entry.uncompressedSize)
    if (entry.fileName.endsWith('/') || entry.fileName.startsWith('__MACOSX/')) continue
    const mode = entry.externalFileAttributes >>> 16
    const content = await zip.openReadStreamPromise(entry)
    const path = join(folder, entry.fileName)
    if ((mode & FILE_TYPE) === SYMBOLIC_LINK) links.set(entry.fileName, await text(content))
    else {
      mkdirSync(dirname(path), { recursive: true })
      await pipeline(content, createWriteStream(path, { mode: mode & 0o100 ? 0o755 : 0o644 }))
    }
  }
  return links
}

function makeLinks(links: Map<string, string>, folder: string): void {
  const keepInside = (name: string): void => {
    if (!isInside(folder, realPath(join(folder, name))))
      throw new UserError(`${name} leads outside the plugin's folder.`)
  }
  for (const [name, target] of links) {
    keepInside(name)
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    symlinkSync(target, join(folder, name))
  }
  // A later link can change where an earlier one leads.
  for (const name of links.keys()) keepInside(name)
}
