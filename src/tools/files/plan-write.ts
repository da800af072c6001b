import type { ToolContext } from '../types.ts'
import { type Change, MAX_CHANGED_MIB } from './change.ts'
import { readWhole, statFile } from './inspect.ts'
import { knowledgeOf, mayChangeUnread, mustRead } from './knowledge.ts'

export function planWrite(path: string, content: string, context: ToolContext): Change {
  const stats = statFile(path, context)
  const before = stats && readWhole(path, stats, MAX_CHANGED_MIB)
  const knowledge = stats?.size ? knowledgeOf(path, stats, context.workspace) : 'current'
  const mayGoUnread = knowledge === 'unread' && mayChangeUnread(path, context) && !path.endsWith('.ipynb')
  if (knowledge !== 'current' && !mayGoUnread) throw mustRead(path, knowledge)
  const text = inStyleOf(before?.toString() ?? '', content)
  const notes = [
    `${stats ? 'Updated' : 'Created'} ${path}.`,
    text.includes('\r') && !content.includes('\r') && 'It keeps its CRLF line ends.',
    mayGoUnread && `That replaced ${stats?.size} bytes which you had not read. Tell the user if it was not meant.`,
  ]
  return {
    path,
    before,
    after: Buffer.from(text),
    known: 'current',
    result: (diff) => ({
      content: notes.filter(Boolean).join(' '),
      details: { type: stats ? 'update' : 'create', filePath: path, content, ...diff, userModified: false },
    }),
  }
}

/** Read shows neither a byte order mark nor carriage returns, so the model cannot be expected to write them back. */
function inStyleOf(old: string, content: string): string {
  const mark = old.startsWith('\uFEFF') && !content.startsWith('\uFEFF') ? '\uFEFF' : ''
  const needsCrlf = old.includes('\r\n') && !/(?<!\r)\n/.test(old) && !content.includes('\r')
  return mark + (needsCrlf ? content.replaceAll('\n', '\r\n') : content)
}
