// Finds and reads transcripts, ours and Claude Code's.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isObject, type JsonObject } from '../base/schema.ts'
import { isConversationId, projectFolder } from './conversations.ts'
import { forEachLine } from './json-lines.ts'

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
  const head = linesAt(path, 0)
  const tail = bytes > PREVIEW_BYTES ? linesAt(path, bytes - PREVIEW_BYTES) : []
  const title = [...head, ...tail].findLast((line) => typeof line.customTitle === 'string')?.customTitle
  const first = head.find((line) => line.type === 'user' && !line.isMeta && !line.isCompactSummary)
  const content = isObject(first?.message) ? first.message.content : undefined
  const firstPrompt = Array.isArray(content) ? content.find((block) => block?.type === 'text')?.text : content
  return { title: title as string | undefined, firstPrompt: typeof firstPrompt === 'string' ? firstPrompt : undefined }
}

/** Every entry from the byte `start` on, branches included. A subagent's count only in that subagent's own file. */
export function readEntries(path: string, start = 0): Entry[] {
  const isSubagentFile = /\/subagents\/[^/]+$/.test(path)
  const entries: Entry[] = []
  forEachLine(path, { start }, (line) => {
    if (typeof line.uuid !== 'string' || (line.isSidechain && !isSubagentFile)) return
    // Nothing reads these back, and they would take as much memory as the messages.
    if (line.toolUseResult) line.toolUseResult = undefined
    line.sessionId = line.cwd = undefined
    entries.push(line as Entry)
  })
  return entries
}

/** The path from the root to `leaf`, by default the entry written last. */
export function chainTo(entries: readonly Entry[], leaf: string | undefined = entries.at(-1)?.uuid): Entry[] {
  let positions: Map<string, number> | undefined
  const parentOf = (index: number): number => {
    const { parentUuid } = entries[index] as Entry
    if (!parentUuid) return -1
    if (entries[index - 1]?.uuid === parentUuid) return index - 1
    positions ??= new Map(entries.map(({ uuid }, position) => [uuid, position]))
    // A damaged line must not cut off all that came before it.
    return positions.get(parentUuid) ?? index - 1
  }
  const chain: Entry[] = []
  const visited = new Uint8Array(entries.length)
  for (let index = entries.findLastIndex(({ uuid }) => uuid === leaf); visited[index] === 0; index = parentOf(index)) {
    visited[index] = 1
    chain.push(entries[index] as Entry)
  }
  return chain.reverse()
}

function linesAt(path: string, start: number): JsonObject[] {
  const lines: JsonObject[] = []
  forEachLine(path, { start, end: start + PREVIEW_BYTES }, (line) => lines.push(line))
  return lines
}

function storedAt(path: string): StoredConversation {
  const { mtimeMs, size } = statSync(path)
  return { id: basename(path, '.jsonl'), path, modifiedAt: mtimeMs, bytes: size }
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : []
}
