// The parts of Jupyter's format that the tools use.
import { describeFaults, type Infer, parseJson, schemaFaults } from '../../base/schema.ts'
import { isTooDeep, NESTED_TOO_DEEPLY } from '../../store/nesting.ts'
import { shownText } from './inspect.ts'

export const MAX_NOTEBOOK_MIB = 100

const text = { type: ['string', 'array'], items: { type: 'string' } } as const
const outputSchema = {
  type: 'object',
  properties: { text, traceback: text, data: { type: 'object', properties: { 'text/plain': text } } },
} as const
const cellSchema = {
  type: 'object',
  properties: {
    id: { type: 'string' },
    cell_type: { type: 'string' },
    source: text,
    outputs: { type: 'array', items: outputSchema },
  },
  required: ['cell_type'],
} as const
const notebookSchema = {
  type: 'object',
  properties: {
    cells: { type: 'array', items: cellSchema },
    nbformat_minor: { type: 'number' },
    metadata: {
      type: 'object',
      properties: { language_info: { type: 'object', properties: { name: { type: 'string' } } } },
    },
  },
  required: ['cells'],
} as const

export type Notebook = Infer<typeof notebookSchema>
export type Cell = Infer<typeof cellSchema>
export type CellOutput = Infer<typeof outputSchema>

export function parseNotebook(path: string, bytes: Buffer): Notebook {
  const value = parseJson(shownText(bytes))
  if (isTooDeep(value)) throw new Error(`${path} is ${NESTED_TOO_DEEPLY}.`)
  const fault =
    value === undefined ? 'It is not JSON.' : describeFaults(schemaFaults(notebookSchema, value).slice(0, 3))
  if (fault) throw new Error(`${path} is not a valid notebook. ${fault}`)
  return value as Notebook
}

/** Cells had no ids before format 4.5, so those go by position. */
export function idOf(cell: Cell, index: number): string {
  return cell.id ?? `cell-${index}`
}

export function joined(lines: unknown): string {
  return [lines ?? ''].flat().join('')
}
