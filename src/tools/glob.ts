import { resolve } from 'node:path'
import { absolutePath } from '../base/paths.ts'
import { resolvePath } from './paths.ts'
import { defineTool, type ToolContext } from './types.ts'

export interface Scope {
  /** The folder that was asked for, and the one that the pattern leads to from there. */
  start: string
  folder: string
  glob: string
}

export const globTool = defineTool({
  name: 'Glob',
  description: 'Find files by name, with a glob pattern.',
  inputSchema: {
    type: 'object',
    properties: { pattern: { type: 'string' }, path: { type: 'string', description: 'Folder to search' } },
    required: ['pattern'],
  },
  normalise: (input, context) => (input.path ? { ...input, path: resolvePath(input.path, context) } : input),
  describe: (input, context) => ({
    title: input.pattern,
    access: { kind: 'read', path: scopeOf(input, context).folder },
  }),
  async run(input, context) {
    const { findFiles } = await import('./search/find-files.ts')
    return findFiles(scopeOf(input, context), context)
  },
})

/** A pattern's leading folders say where it searches, which the permission check must know: `../x/*`, `/etc/*`. */
function scopeOf(input: { pattern: string; path?: string }, context: ToolContext): Scope {
  const start = resolvePath(input.path || '.', context)
  const lead = /^[^*?[{\\]*\//.exec(input.pattern)?.[0]
  if (!lead) return { start, folder: start, glob: input.pattern }
  return {
    start,
    folder: resolve(absolutePath(lead, start, context.home)),
    glob: `/${input.pattern.slice(lead.length) || '**'}`,
  }
}
