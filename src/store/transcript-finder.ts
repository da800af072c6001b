// Finds and lists stored conversations, ours and Claude Code's.
import { existsSync, readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isObject, type JsonObject } from '../base/schema.ts'
import { isConversationId, projectFolder } from './conversations.ts'
import { forEachLine } from './json-lines.ts'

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
