import { absolutePath } from '../../base/paths.ts'
import type { Infer } from '../../base/schema.ts'
import { defineTool, type Tool } from '../../tools/types.ts'
import type { LspClient } from './client.ts'
import { placeText } from './locations.ts'

const inputSchema = {
  type: 'object',
  properties: {
    operation: {
      type: 'string',
      enum: [
        'goToDefinition',
        'findReferences',
        'hover',
        'documentSymbol',
        'workspaceSymbol',
        'goToImplementation',
        'incomingCalls',
        'outgoingCalls',
      ],
    },
    filePath: { type: 'string', description: 'For workspaceSymbol, any file in the language' },
    line: { type: 'integer', minimum: 1, description: 'From 1. Not needed for the two symbol lists' },
    character: { type: 'integer', minimum: 1, description: 'Column within the name, from 1' },
    query: { type: 'string', description: 'The name to look for with workspaceSymbol' },
  },
  required: ['operation', 'filePath'],
} as const

export type Question = Infer<typeof inputSchema>

export function lspTool(extensions: string[], root: string, clientFor: (path: string) => Promise<LspClient>): Tool {
  return defineTool({
    name: 'LSP',
    description: `Asks a language server about code in ${extensions.join(', ')} files. It follows imports and types, so prefer it to a text search for where a symbol is defined or used. hover gives a symbol's type and documentation.`,
    inputSchema,
    normalise: (input, { workspace, home }) => ({
      ...input,
      filePath: absolutePath(input.filePath, workspace.cwd, home),
    }),
    describe: ({ operation, filePath, line }) => ({
      title: `${operation} ${placeText(root, filePath, undefined)}${line ? `:${line}` : ''}`,
      access: { kind: 'read', path: filePath },
    }),
    async run(question, context) {
      const client = await clientFor(question.filePath)
      const result = await client.ask(question, (path) => context.mayRead(path), context.signal)
      return { content: result, details: { operation: question.operation, filePath: question.filePath, result } }
    },
  })
}
