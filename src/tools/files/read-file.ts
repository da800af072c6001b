import type { Stats } from 'node:fs'
import { extname } from 'node:path'
import { positiveInteger } from '../../base/env.ts'
import { charactersIn, count } from '../../base/text.ts'
import { numberLines } from '../read.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { notFound, statFile } from './inspect.ts'
import { markSeen } from './knowledge.ts'
import { type PageRequest, readPage } from './text-page.ts'

const DEFAULT_MAX_TOKENS = 25_000
const IMAGE_EXTENSIONS = new Set(['.png', '.jpg', '.jpeg', '.gif', '.webp'])

export async function readFile(
  path: string,
  { offset, limit, pages }: { offset?: number; limit?: number; pages?: string },
  context: ToolContext,
): Promise<ToolResult> {
  const stats = statFile(path, context)
  if (!stats) throw notFound(path, context)
  const tokens = positiveInteger(context.env, 'CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS') ?? DEFAULT_MAX_TOKENS
  const request = { first: offset || 1, limit, maxChars: charactersIn(tokens) }
  const extension = stats.size > 0 ? extname(path).toLowerCase() : ''
  if (extension === '.ipynb') return (await import('./read-notebook.ts')).readNotebook(path, stats, request, context)
  if (extension !== '.pdf' && !IMAGE_EXTENSIONS.has(extension)) return readText(path, stats, request, context)
  const result =
    extension === '.pdf'
      ? await (await import('./read-pdf.ts')).readPdf(path, stats, pages)
      : await (await import('./read-image.ts')).readImage(path, stats)
  markSeen(path, stats, context.workspace)
  return result
}

async function readText(path: string, stats: Stats, request: PageRequest, context: ToolContext): Promise<ToolResult> {
  const { first, limit } = request
  const { lines, text, totalLines, more, full, clipped } = await readPage(path, stats.size, request, context.signal)
  if (full && limit !== undefined) {
    throw new Error(`That range exceeds the token limit of one Read. From this offset, ${lines.length} lines fit.`)
  }
  const last = first + lines.length - 1
  const isPastEnd = lines.length === 0 && totalLines > 0
  const wholeText = first === 1 && !more && !clipped ? text : undefined
  markSeen(path, stats, context.workspace, { first, last, cut: full || clipped, reachedEnd: !more, wholeText })

  let content = numberLines(lines, first)
  if (isPastEnd) content = `The file has ${count(totalLines, 'line')}, so offset ${first} is past its end.`
  else if (lines.length === 0) content = 'The file is empty.'
  else if (full) content += `\n\n[PARTIAL view: lines ${first}-${last}. Go on with offset ${last + 1}, or use Grep.]`
  const file = { filePath: path, content: text, numLines: lines.length, startLine: first, totalLines }
  return { content, details: { type: 'text', file: full ? { ...file, truncatedByTokenCap: true } : file } }
}
