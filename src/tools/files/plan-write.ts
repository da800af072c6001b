import type { ToolContext } from '../types.ts'
import { type Change, MAX_CHANGED_MIB } from './change.ts'
import { knowledgeOf, mustRead, readWhole, statFile } from './inspect.ts'

export function planWrite(path: string, content: string, { workspace }: ToolContext): Change {
  const stats = statFile(path)
  const knowledge = stats?.size ? knowledgeOf(path, stats, workspace) : 'whole'
  if (knowledge !== 'whole') throw mustRead(path, knowledge)
  return {
    path,
    before: stats && readWhole(path, stats, MAX_CHANGED_MIB),
    after: Buffer.from(content),
    known: 'whole',
    result: (diff) => ({
      content: `${stats ? 'Updated' : 'Created'} ${path}.`,
      details: { type: stats ? 'update' : 'create', filePath: path, content, ...diff, userModified: false },
    }),
  }
}
