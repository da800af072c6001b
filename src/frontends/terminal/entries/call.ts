// A tool call: one row that says what it did, and beneath it as little as is worth reading.
import { isObject } from '../../../base/schema.ts'
import { clip, count } from '../../../base/text.ts'
import { textOf } from '../../../models/blocks.ts'
import type { ToolUseBlock } from '../../../models/types.ts'
import type { Hunk, ToolResult } from '../../../tools/types.ts'
import type { Todo } from '../../../tools/workspace.ts'
import { clean, firstRows, hang, indent, moreLines, oneLine, paragraph, revealed, shorten, wrap } from '../layout.ts'
import { bold, dim, green, red } from '../style.ts'
import type { Entry } from '../transcript.ts'
import { diffRows, diffSize, newFileHunk } from './diff.ts'
import { todoRows } from './todos.ts'

interface Outcome {
  summary?: string
  body?: Entry['rows']
}

const OUTPUT_LINES = 4
/** The user ran it in order to read it. */
const OWN_COMMAND_LINES = 40
const DIFF_LINES = 30
const NEW_FILE_LINES = 8
const MAX_TITLE = 1000
const LABELS = new Map([
  ['TodoWrite', 'To-dos'],
  ['AskUserQuestion', 'Question'],
  ['EnterPlanMode', 'Plan mode'],
  ['ExitPlanMode', 'Plan'],
])
const BAR = dim('│ ')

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

export function outputRows(lines: readonly string[], width: number): string[] {
  return lines.map((line) => BAR + dim(shorten(clean(clip(line, 4 * width)), width - 2)))
}

export function callEntry(call: ToolUseBlock, title: string, result: ToolResult): Entry {
  const { name } = call
  const { summary, body } = result.isError ? failure(call, textOf(result.content)) : success(call, result)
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

function failure(call: ToolUseBlock, text: string): Outcome {
  const [, code, output = ''] = /^Exit code (\d+)\n?(.*)/s.exec(text) ?? []
  if (code) return { summary: `exit code ${code}`, body: commandOutput(call, output) }
  return {
    body(width, isExpanded) {
      const rows = paragraph(text, width, red)
      return isExpanded ? rows : firstRows(rows, OUTPUT_LINES)
    },
  }
}

function success(call: ToolUseBlock, result: ToolResult): Outcome {
  const text = textOf(result.content)
  const details = isObject(result.details) ? result.details : {}
  const folded: Entry['rows'] = (width, isExpanded) => (isExpanded ? wholeOutput(text, width) : [])
  if (details.type === 'create')
    return change([newFileHunk(String(details.content))], String(details.filePath), NEW_FILE_LINES)
  if (Array.isArray(details.structuredPatch))
    return change(details.structuredPatch, String(details.filePath), DIFF_LINES)
  if (details.backgroundTaskId || details.isAsync) return { summary: 'in the background' }
  switch (call.name) {
    case 'Bash':
      return text === '(no output)' ? {} : { body: commandOutput(call, text) }
    case 'Read':
      return { summary: amountOf(isObject(details.file) && details.file.numLines, 'line'), body: folded }
    case 'Glob':
    case 'Grep':
      return { summary: amountOf(details.numLines, 'line') ?? amountOf(details.numFiles, 'file'), body: folded }
    case 'Agent':
      return { summary: amountOf(details.totalToolUseCount, 'call'), body: folded }
    case 'TodoWrite':
      return todoProgress(call.input.todos as Todo[])
    case 'AskUserQuestion':
      return answers(Object.values(details.answers ?? {}).join('\n'))
    case 'ExitPlanMode':
      return { summary: 'approved' }
    default:
      return { body: call.name.startsWith('mcp__') ? commandOutput(call, text) : folded }
  }
}

function answers(text: string): Outcome {
  return { body: (width) => (text ? paragraph(text, width, dim) : []) }
}

function amountOf(amount: unknown, noun: string): string | undefined {
  return typeof amount === 'number' ? count(amount, noun) : undefined
}

function change(hunks: readonly Hunk[], file: string, limit: number): Outcome {
  return {
    summary: diffSize(hunks),
    body: (width, isExpanded) =>
      isExpanded ? diffRows(hunks, file, width) : firstRows(diffRows(hunks, file, width, limit), 2 * limit),
  }
}

/** The list itself stays in view while there is work on it. */
function todoProgress(todos: readonly Todo[]): Outcome {
  const done = todos.filter(({ status }) => status === 'completed').length
  return {
    summary: `${done} of ${todos.length} done`,
    body: (width, isExpanded) => (isExpanded || done === todos.length ? todoRows(todos, width) : []),
  }
}

/** The end, where the verdict is. */
function commandOutput({ id }: ToolUseBlock, text: string): Entry['rows'] {
  const limit = id.startsWith('shell_') ? OWN_COMMAND_LINES : OUTPUT_LINES
  return (width, isExpanded) => {
    if (!text.trim()) return []
    if (isExpanded) return wholeOutput(text, width)
    const lines = text.replace(/^\n+/, '').trimEnd().split('\n').map(lastOverwrite)
    if (lines.length <= limit + 1) return outputRows(lines, width)
    return [BAR + moreLines(lines.length - limit), ...outputRows(lines.slice(-limit), width)]
  }
}

/** A progress bar draws over itself with carriage returns. */
export function lastOverwrite(line: string): string {
  return line.trimEnd().split('\r').at(-1) ?? ''
}

function wholeOutput(text: string, width: number): string[] {
  return paragraph(text.trimEnd(), width - 2).map((row) => BAR + row)
}
