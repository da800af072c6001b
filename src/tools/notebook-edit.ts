import type { Infer } from '../base/schema.ts'
import { changesFile } from './changes-file.ts'
import { fileCall, resolvePath } from './paths.ts'
import { defineTool } from './types.ts'

const inputSchema = {
  type: 'object',
  properties: {
    notebook_path: { type: 'string' },
    cell_id: { type: 'string' },
    new_source: { type: 'string' },
    cell_type: { type: 'string', enum: ['code', 'markdown'] },
    edit_mode: { type: 'string', enum: ['replace', 'insert', 'delete'] },
  },
  required: ['notebook_path', 'new_source'],
} as const

export type NotebookEditInput = Infer<typeof inputSchema>

export const notebookEditTool = defineTool({
  name: 'NotebookEdit',
  description: 'Change one cell of a Jupyter notebook that you have read. insert goes after cell_id, or first.',
  inputSchema,
  normalise: (input, context) => ({ ...input, notebook_path: resolvePath(input.notebook_path, context) }),
  describe: ({ notebook_path }, context) => fileCall('edit', notebook_path, context),
  ...changesFile(async (input: NotebookEditInput, context) => {
    const { planCellEdit } = await import('./files/plan-cell-edit.ts')
    return planCellEdit(resolvePath(input.notebook_path, context), input, context)
  }),
})
