import { changesFile } from './changes-file.ts'
import { fileCall, resolvePath, withAbsoluteFile } from './paths.ts'
import { defineTool } from './types.ts'

export const writeTool = defineTool({
  name: 'Write',
  description: 'Create a file, or replace all of one that you have read.',
  inputSchema: {
    type: 'object',
    properties: { file_path: { type: 'string' }, content: { type: 'string' } },
    required: ['file_path', 'content'],
  },
  normalise: withAbsoluteFile,
  describe: ({ file_path }, context) => fileCall('edit', file_path, context),
  ...changesFile(async (input: { file_path: string; content: string }, context) => {
    const { planWrite } = await import('./files/plan-write.ts')
    return planWrite(resolvePath(input.file_path, context), input.content, context)
  }),
})
