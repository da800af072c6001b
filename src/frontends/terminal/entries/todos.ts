import type { Todo } from '../../../tools/workspace.ts'
import { oneLine, shorten } from '../layout.ts'
import { accent, bold, dim, green } from '../style.ts'

export function todoRows(todos: readonly Todo[], width: number): string[] {
  return todos.map(({ content, status }) => {
    const text = shorten(oneLine(String(content)), width - 2)
    if (status === 'completed') return `${green('✓')} ${dim(text)}`
    return status === 'in_progress' ? `${accent('▸')} ${bold(text)}` : `${dim('○')} ${text}`
  })
}
