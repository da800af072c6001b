// What is worth showing of a tool's result.
import { isObject } from '../../../base/schema.ts'
import { count } from '../../../base/text.ts'
import { textOf } from '../../../models/blocks.ts'
import type { ToolUseBlock } from '../../../models/types.ts'
import type { Hunk, ToolResult } from '../../../tools/types.ts'
import type { Todo } from '../../../tools/workspace.ts'
import { firstRows, paragraph } from '../layout.ts'
import { dim, red } from '../style.ts'
import type { Entry } from '../transcript.ts'
import { diffRows, diffSize, newFileHunk } from './diff.ts'
import { allRows, foldedRows } from './output.ts'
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

export function outcomeOf(call: ToolUseBlock, result: ToolResult): Outcome {
  return result.isError ? failure(call, textOf(result.content)) : success(call, result)
}

function failure(call: ToolUseBlock, text: string): Outcome {
  // After an interruption there may be dozens of these, and one notice says why.
  if (text.startsWith('Not run: ')) return { summary: 'not run' }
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
  const folded: Entry['rows'] = (width, isExpanded) => (isExpanded ? allRows(text, width) : [])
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

function commandOutput({ id }: ToolUseBlock, text: string): Entry['rows'] {
  const limit = id.startsWith('shell_') ? OWN_COMMAND_LINES : OUTPUT_LINES
  return (width, isExpanded) => (isExpanded ? allRows(text, width) : foldedRows(text, limit, width))
}
