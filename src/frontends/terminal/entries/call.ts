// A tool call: one row that says what it did, and beneath it as little as is worth reading.
import { clip } from '../../../base/text.ts'
import type { ToolUseBlock } from '../../../models/types.ts'
import type { ToolResult } from '../../../tools/types.ts'
import { hang, indent, oneLine, revealed, shorten, wrap } from '../layout.ts'
import { bold, dim, green, red } from '../style.ts'
import type { Entry } from '../transcript.ts'
import { outcomeOf } from './outcome.ts'

const MAX_TITLE = 1000
const LABELS = new Map([
  ['TodoWrite', 'To-dos'],
  ['AskUserQuestion', 'Question'],
  ['EnterPlanMode', 'Plan mode'],
  ['ExitPlanMode', 'Plan'],
])

export function toolLabel(name: string): string {
  return LABELS.get(name) ?? oneLine(name.replace(/^mcp__(.+?)__/, '$1:'))
}

export function callHeading(
  mark: string,
  name: string,
  title: string,
  summary: string | undefined,
  width: number,
): string {
  const lead = `${mark} ${bold(toolLabel(name))}`
  const tail = summary ? ` · ${summary}` : ''
  return (
    shorten(`${lead} ${oneLine(revealed(clip(title, MAX_TITLE)))}`.trimEnd(), width - tail.length) + (tail && dim(tail))
  )
}

export function callEntry(call: ToolUseBlock, title: string, result: ToolResult): Entry {
  const { name } = call
  const { summary, body } = outcomeOf(call, result)
  const mark = result.isError ? red('×') : green('●')
  const shownTitle = name === 'TodoWrite' ? '' : title
  return {
    spacing: 'listed',
    rows(width, isExpanded) {
      const heading = isExpanded
        ? hang(`${mark} `, wrap(`${bold(toolLabel(name))} ${revealed(shownTitle)}`, width - 2))
        : [callHeading(mark, name, shownTitle, summary, width)]
      return [...heading, ...indent(body?.(width - 2, isExpanded) ?? [])]
    },
  }
}
