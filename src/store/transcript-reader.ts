// Finds and reads transcripts, ours and Claude Code's.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isObject, type JsonObject, parseJson } from '../base/schema.ts'
import { isConversationId, projectFolder } from './conversations.ts'
import { isTooDeep } from './nesting.ts'

export interface Entry extends JsonObject {
  type: string
  uuid: string
  parentUuid?: string | null
}

export interface StoredConversation {
  id: string
  path: string
  modifiedAt: number
  bytes: number
}

const PREVIEW_BYTES = 256 * 1024
const NEWLINE = 10
/** Room for the deepest input that is accepted, inside its entry. */
const MAX_LINE_LEVELS = 500

/** Newest first. Where two folders hold the same id, the one written last wins. */
export function listConversations(configDirs: readonly string[], cwd: string): StoredConversation[] {
  const listed = new Set<string>()
  return configDirs
    .map((dir) => projectFolder(dir, cwd))
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.jsonl') && isConversationId(basename(path, '.jsonl')))
    .map(storedAt)
    .sort((a, b) => b.modifiedAt - a.modifiedAt)
    .filter(({ id, bytes }) => bytes > 0 && !listed.has(id) && listed.add(id))
}

/** By id (in this project, then in any), by title, or by the path of a transcript. */
export function findConversation(
  configDirs: readonly string[],
  cwd: string,
  key: string,
): StoredConversation | undefined {
  if (key.endsWith('.jsonl')) return existsSync(key) ? storedAt(key) : undefined
  if (!isConversationId(key)) return listConversations(configDirs, cwd).find((each) => previewOf(each).title === key)
  for (const dir of configDirs) {
    const projects = join(dir, 'projects')
    const folders = [projectFolder(dir, cwd), ...namesIn(projects).map((name) => join(projects, name))]
    const path = folders.map((folder) => join(folder, `${key}.jsonl`)).find(existsSync)
    if (path) return storedAt(path)
  }
  return undefined
}

/** What a list shows of a conversation, from the two ends of its file. */
export function previewOf({ path, bytes }: StoredConversation): { title?: string; firstPrompt?: string } {
  const head = linesOf(readPart(path, 0))
  const tail = bytes > PREVIEW_BYTES ? linesOf(readPart(path, bytes - PREVIEW_BYTES)) : []
  const title = [...head, ...tail].findLast((line) => typeof line.customTitle === 'string')?.customTitle
  const first = head.find((line) => line.type === 'user' && !line.isMeta && !line.isCompactSummary)
  const content = isObject(first?.message) ? first.message.content : undefined
  const firstPrompt = Array.isArray(content) ? content.find((block) => block?.type === 'text')?.text : content
  return { title: title as string | undefined, firstPrompt: typeof firstPrompt === 'string' ? firstPrompt : undefined }
}

/** Every entry of the main conversation, branches included. Lines that a crash has torn are passed over. */
export function readEntries(path: string): Entry[] {
  return linesOf(readFileSync(path)).filter((line): line is Entry => typeof line.uuid === 'string' && !line.isSidechain)
}

/** The path from the root to `leaf`, by default the entry written last. */
export function chainTo(entries: readonly Entry[], leaf: string | undefined = entries.at(-1)?.uuid): Entry[] {
  const unvisited = new Map(entries.map((entry, index) => [entry.uuid, index]))
  const chain: Entry[] = []
  for (let index = unvisited.get(leaf ?? '') ?? -1; index >= 0; ) {
    const entry = entries[index] as Entry
    if (!unvisited.delete(entry.uuid)) break
    chain.push(entry)
    // A damaged line must not cut off all that came before it.
    index = entry.parentUuid ? (unvisited.get(entry.parentUuid) ?? index - 1) : -1
  }
  return chain.reverse()
}

function linesOf(bytes: Buffer): JsonObject[] {
  const lines: JsonObject[] = []
  for (let start = 0; start < bytes.length; ) {
    const newline = bytes.indexOf(NEWLINE, start)
    const end = newline < 0 ? bytes.length : newline
    const line = parseJson(bytes.toString('utf8', start, end))
    if (isObject(line) && !isTooDeep(line, MAX_LINE_LEVELS)) lines.push(line)
    start = end + 1
  }
  return lines
}

function readPart(path: string, position: number): Buffer {
  const descriptor = openSync(path, 'r')
  const buffer = Buffer.allocUnsafe(PREVIEW_BYTES)
  const length = readSync(descriptor, buffer, 0, PREVIEW_BYTES, position)
  closeSync(descriptor)
  return buffer.subarray(0, length)
}

function storedAt(path: string): StoredConversation {
  const { mtimeMs, size } = statSync(path)
  return { id: basename(path, '.jsonl'), path, modifiedAt: mtimeMs, bytes: size }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}
