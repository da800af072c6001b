import type { Stats } from 'node:fs'
import { headAndTail, printable } from '../../base/text.ts'
import { textBlock } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { readWhole } from './inspect.ts'
import { markSeen } from './knowledge.ts'
import { type Cell, type CellOutput, idOf, joined, MAX_NOTEBOOK_MIB, parseNotebook } from './notebook.ts'
import { inspectImage } from './read-image.ts'
import type { PageRequest } from './text-page.ts'

const MAX_OUTPUT_CHARS = 4000
/** What an image costs, in characters of text. */
const IMAGE_CHARS = 6000

/** Pages count cells here, not lines. */
export function readNotebook(path: string, stats: Stats, request: PageRequest, context: ToolContext): ToolResult {
  const { first, limit = Infinity, maxChars } = request
  const { cells } = parseNotebook(path, readWhole(path, stats, MAX_NOTEBOOK_MIB))
  const content: InputBlock[] = []
  const shown: object[] = []
  let room = maxChars
  for (const cell of cells.slice(first - 1, first - 1 + limit)) {
    const id = idOf(cell, first - 1 + shown.length)
    const blocks = blocksOf(cell, id, maxChars)
    for (const block of blocks) room -= block.type === 'text' ? block.text.length : IMAGE_CHARS
    if (room < 0 && shown.length > 0) break
    content.push(...blocks)
    shown.push({ cell_id: id, cellType: cell.cell_type, source: joined(cell.source) })
  }
  const last = first - 1 + shown.length
  markSeen(path, stats, context.workspace, { first, last, cut: last < cells.length, reachedEnd: last >= cells.length })
  if (last < cells.length) {
    content.push(textBlock(`[PARTIAL view: cells ${first}-${last} of ${cells.length}. Go on with offset ${last + 1}.]`))
  }
  return {
    content: content.length > 0 ? content : `The notebook has ${cells.length} cells.`,
    details: { type: 'notebook', file: { filePath: path, cells: shown } },
  }
}

function blocksOf(cell: Cell, id: string, maxChars: number): InputBlock[] {
  const outputs = cell.outputs ?? []
  const source = headAndTail(joined(cell.source), maxChars)
  const printed = headAndTail(printable(outputs.map(textIn).join('\n')).trim(), MAX_OUTPUT_CHARS)
  const text = `<cell id="${id}" type="${cell.cell_type}">\n${source}\n</cell>`
  const images = outputs.flatMap(({ data }) => {
    const image = data?.['image/png'] ?? data?.['image/jpeg']
    return (image ? inspectImage(Buffer.from(joined(image), 'base64'))?.block : undefined) ?? []
  })
  return [textBlock(printed ? `${text}\n<output>\n${printed}\n</output>` : text), ...images.slice(0, 10)]
}

function textIn({ text, data, traceback, ename, evalue }: CellOutput): string {
  if (ename) return [`${ename}: ${evalue}`, traceback ?? []].flat().join('\n')
  return joined(text ?? data?.['text/plain'])
}
