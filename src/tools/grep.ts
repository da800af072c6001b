import type { Infer } from '../base/schema.ts'
import { resolvePath } from './paths.ts'
import { defineTool } from './types.ts'

const amount = { type: 'integer', minimum: 0 } as const
const inputSchema = {
  type: 'object',
  properties: {
    pattern: { type: 'string' },
    path: { type: 'string', description: 'File or folder' },
    glob: { type: 'string', description: 'Like "*.{ts,tsx}"' },
    type: { type: 'string', description: 'Like "py"' },
    output_mode: { type: 'string', enum: ['files_with_matches', 'content', 'count'] },
    '-i': { type: 'boolean' },
    '-n': { type: 'boolean' },
    '-o': { type: 'boolean' },
    '-A': amount,
    '-B': amount,
    '-C': amount,
    multiline: { type: 'boolean' },
    head_limit: { ...amount, description: 'Default 250' },
    offset: amount,
  },
  required: ['pattern'],
} as const

export type GrepInput = Infer<typeof inputSchema>

export const grepTool = defineTool({
  name: 'Grep',
  description:
    'Find text or code in the project, with a ripgrep regex. Lists files; output_mode "content" shows lines.',
  inputSchema,
  normalise: (input, context) => (input.path ? { ...input, path: resolvePath(input.path, context) } : input),
  describe: ({ pattern, path }, context) => ({
    title: pattern,
    access: { kind: 'read', path: resolvePath(path || '.', context) },
  }),
  async run(input, context) {
    const { searchText } = await import('./search/search-text.ts')
    return searchText(resolvePath(input.path || '.', context), input, context)
  },
})
