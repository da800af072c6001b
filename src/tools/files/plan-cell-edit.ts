import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser'
import type { NotebookEditInput } from '../notebook-edit.ts'
import type { ToolContext } from '../types.ts'
import type { Change } from './change.ts'
import { notFound, readWhole, statFile } from './inspect.ts'
import { knowledgeOf, mustRead } from './knowledge.ts'
import { type Cell, idOf, joined, MAX_NOTEBOOK_MIB, type Notebook, parseNotebook } from './notebook.ts'

const FIRST_MINOR_VERSION_WITH_IDS = 5

export function planCellEdit(path: string, input: NotebookEditInput, context: ToolContext): Change {
  const { new_source, cell_id, edit_mode = 'replace' } = input
  const stats = statFile(path, context)
  if (!stats) throw notFound(path, context)
  const knowledge = knowledgeOf(path, stats, context.workspace)
  if (knowledge === 'unread' || knowledge === 'stale') throw mustRead(path, knowledge)
  const before = readWhole(path, stats, MAX_NOTEBOOK_MIB)
  const notebook = parseNotebook(path, before)

  const inserting = edit_mode === 'insert'
  const index = inserting && !cell_id ? 0 : indexOf(notebook, cell_id) + Number(inserting)
  const old = inserting ? undefined : notebook.cells[index]
  const cell_type = input.cell_type ?? old?.cell_type
  if (!cell_type) throw new Error('cell_type is needed to insert a cell.')
  const cell = edit_mode === 'delete' ? undefined : withSource(old ?? newCell(notebook), cell_type, new_source)
  const original_file = before.toString()
  const updated_file = withCell(original_file, index, cell, inserting)
  const id = cell ? idOf(cell, index) : cell_id
  return {
    path,
    before,
    after: Buffer.from(updated_file),
    known: knowledge,
    result: () => ({
      content: `${{ replace: 'Updated', insert: 'Inserted', delete: 'Deleted' }[edit_mode]} cell ${id}.`,
      details: {
        new_source,
        old_source: old && joined(old.source),
        cell_id: id,
        cell_type,
        language: notebook.metadata?.language_info?.name ?? 'python',
        edit_mode,
        notebook_path: path,
        original_file,
        updated_file,
      },
    }),
  }
}

function indexOf({ cells }: Notebook, id: string | undefined): number {
  const ids = cells.map(idOf)
  const index = id && ids.includes(id) ? ids.indexOf(id) : Number(/^cell-(\d+)$/.exec(id ?? '')?.[1])
  if (index < cells.length) return index
  throw new Error(`cell_id must name a cell of the notebook: ${ids.slice(0, 50).join(', ') || 'it has none'}.`)
}

function newCell({ nbformat_minor = 0 }: Notebook): Cell {
  const id = nbformat_minor >= FIRST_MINOR_VERSION_WITH_IDS ? Math.random().toString(16).slice(2, 10) : undefined
  return { cell_type: 'code', id, metadata: {} }
}

/** Outputs of the old source would mislead, so they go. Keys set to `undefined` are not written. */
function withSource(cell: Cell, cell_type: string, text: string): Cell {
  const ofType =
    cell_type === 'code'
      ? { execution_count: null, outputs: [], attachments: undefined }
      : { execution_count: undefined, outputs: undefined }
  return { ...cell, cell_type, ...ofType, source: text.match(/[^\n]*\n|[^\n]+/g) ?? [] }
}

/** Changes the text in place: writing the whole notebook again would turn every `1.0` in it into `1`. */
function withCell(text: string, index: number, cell: Cell | undefined, isArrayInsertion: boolean): string {
  const tree = parseTree(text)
  const cells = (tree && findNodeAtLocation(tree, ['cells'])?.children) ?? []
  const [previous, current, next] = [cells[index - 1], cells[index], cells[index + 1]]
  const neighbour = current ?? previous
  if (!neighbour) return applyEdits(text, modify(text, ['cells', index], cell, { isArrayInsertion }))

  const lead = text.slice(text.slice(0, neighbour.offset).trimEnd().length, neighbour.offset)
  const indent = /\n([ \t]+)"/.exec(text)?.[1]
  const json = cell ? JSON.stringify(cell, null, indent).replaceAll('\n', lead) : ''
  const splice = (from: number, to: number, content: string): string => text.slice(0, from) + content + text.slice(to)
  const end = neighbour.offset + neighbour.length
  if (!current) return splice(end, end, `,${lead}${json}`)
  if (isArrayInsertion) return splice(current.offset, current.offset, `${json},${lead}`)
  if (cell) return splice(current.offset, end, json)
  if (previous) return splice(previous.offset + previous.length, end, '')
  return splice(current.offset, next?.offset ?? end, '')
}
