import { isObject } from '../base/schema.ts'
import { fileCall, resolvePath, withAbsoluteFile } from './paths.ts'
import { defineTool } from './types.ts'

export const readTool = defineTool({
  name: 'Read',
  description: 'Read a file: text (with line numbers added), image, PDF or notebook.',
  inputSchema: {
    type: 'object',
    properties: {
      file_path: { type: 'string' },
      offset: { type: 'integer', minimum: 0, description: 'First line, from 1' },
      limit: { type: 'integer', minimum: 1, description: 'Number of lines' },
      pages: { type: 'string', description: 'PDF pages, like "1-5"; 20 at most' },
    },
    required: ['file_path'],
  },
  // Read keeps to its own token limit.
  maxResultChars: Number.POSITIVE_INFINITY,
  normalise: withAbsoluteFile,
  describe: ({ file_path }, context) => fileCall('read', file_path, context),
  async run(input, context) {
    const { readFile } = await import('./files/read-file.ts')
    return readFile(resolvePath(input.file_path, context), input, context)
  },
  render(details) {
    if (!isObject(details) || !isObject(details.file) || typeof details.file.content !== 'string') return undefined
    return numberLines(details.file.content.replace(/\n$/, '').split('\n'), Number(details.file.startLine) || 1)
  },
})

export function numberLines(lines: readonly string[], first: number): string {
  return lines.map((line, index) => `${first + index}\t${line}`).join('\n')
}
