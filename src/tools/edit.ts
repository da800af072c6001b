import type { Infer } from '../base/schema.ts'
import { changesFile } from './changes-file.ts'
import { fileCall, resolvePath, withAbsoluteFile } from './paths.ts'
import { defineTool } from './types.ts'

const inputSchema = {
  type: 'object',
  properties: {
    file_path: { type: 'string' },
    old_string: { type: 'string' },
    new_string: { type: 'string' },
    replace_all: { type: 'boolean' },
  },
  required: ['file_path', 'old_string', 'new_string'],
} as const

export type EditInput = Infer<typeof inputSchema>

export const editTool = defineTool({
  name: 'Edit',
  description:
    'Change a file that you have read. old_string is whole lines copied from it, without line numbers, ' +
    'and new_string is what they become. old_string must occur once, unless replace_all is set.',
  inputSchema,
  normalise: withAbsoluteFile,
  describe: ({ file_path }, context) => fileCall('edit', file_path, context),
  ...changesFile(async (input: EditInput, context) => {
    const { planEdit } = await import('./files/plan-edit.ts')
    return planEdit(resolvePath(input.file_path, context), input, context)
  }),
})
