import { count } from '../../base/text.ts'
import type { EditInput } from '../edit.ts'
import type { ToolContext } from '../types.ts'
import { type Change, MAX_CHANGED_MIB } from './change.ts'
import { withCurlyQuotes } from './curly-quotes.ts'
import { notFound, readWhole, refuseUtf16, shownText, statFile } from './inspect.ts'
import { knowledgeOf, mayChangeUnread, mustRead } from './knowledge.ts'
import { explainMiss } from './nearest-text.ts'
import { findText } from './replace-text.ts'

export function planEdit(path: string, input: EditInput, context: ToolContext): Change {
  const { old_string: oldString, new_string: newString, replace_all: replaceAll = false } = input
  const reporting =
    (content: string): Change['result'] =>
    (diff) => ({ content, details: { filePath: path, oldString, newString, ...diff, userModified: false, replaceAll } })
  const stats = statFile(path, context)
  if (oldString === '') {
    if (stats?.size) throw new Error(`An empty old_string creates a file, but ${path} already has content.`)
    return { path, after: Buffer.from(newString), known: 'current', result: reporting(`Created ${path}.`) }
  }
  if (!stats) throw notFound(path, context)
  if (path.endsWith('.ipynb')) throw new Error(`${path} is a notebook. Change it with NotebookEdit.`)

  const knowledge = knowledgeOf(path, stats, context.workspace)
  if (knowledge === 'unread' && !mayChangeUnread(path, context)) throw mustRead(path, knowledge)
  if (oldString === newString) throw new Error('old_string and new_string are the same, so there is nothing to change.')
  // Even a failed match shows the model some of the file's text.
  if (knowledge === 'stale' && !context.mayRead(path)) throw mustRead(path, knowledge)
  const before = readWhole(path, stats, MAX_CHANGED_MIB)
  refuseUtf16(path, before)
  const exact = findText(before, oldString)
  const curled = exact.count === 0 ? withCurlyQuotes(shownText(before), oldString, newString) : undefined
  const matches = curled ? findText(before, curled.oldText) : exact
  if (matches.count === 0) {
    const cause = knowledge === 'stale' ? ', which has been modified since it was read' : ''
    throw new Error(`old_string was not found in ${path}${cause}. ${explainMiss(shownText(before), oldString)}`)
  }
  if (!matches.unique && !replaceAll) {
    const found = `old_string has ${Math.max(2, matches.count)} matches in ${path}.`
    throw new Error(`${found} Add nearby lines to choose one, or set replace_all to change them all.`)
  }
  if (!matches.unique && knowledge === 'stale') throw mustRead(path, knowledge)

  const note = knowledge === 'stale' ? ' The file has other changes since you read it.' : ''
  return {
    path,
    before,
    after: matches.replaceWith(curled?.newText ?? newString),
    known: knowledge,
    result: reporting(`Updated ${path}: ${count(matches.count, 'replacement')}.${note}`),
  }
}
