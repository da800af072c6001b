// Tool calls as an editor shows them.
import { isAbsolute } from 'node:path'
import type { ToolCall, ToolCallContent, ToolKind } from '@agentclientprotocol/sdk'
import { isObject } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { textOf } from '../../models/blocks.ts'
import type { ToolUseBlock } from '../../models/types.ts'
import type { Hunk, ToolResult } from '../../tools/types.ts'

type Call = Pick<ToolUseBlock, 'id' | 'name' | 'input'>

const MAX_TITLE_CHARS = 200
const KINDS: Record<string, ToolKind> = {
  Read: 'read',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  Bash: 'execute',
  Glob: 'search',
  Grep: 'search',
  LSP: 'search',
  WebFetch: 'fetch',
  WebSearch: 'fetch',
  Agent: 'think',
  SendMessage: 'think',
  TodoWrite: 'think',
  EnterPlanMode: 'switch_mode',
  ExitPlanMode: 'switch_mode',
}

/** A stored call has no title, so its first text argument is shown instead. */
export function describeCall(call: Call, title?: string): ToolCall {
  const { id, name, input } = call
  const subject = title ?? Object.values(input).find((value) => typeof value === 'string') ?? ''
  const path = pathOf(call)
  return {
    toolCallId: id,
    title: clip(name === 'Bash' ? subject : `${name} ${subject}`.trim(), MAX_TITLE_CHARS),
    kind: KINDS[name] ?? 'other',
    rawInput: input,
    locations: path ? [{ path }] : undefined,
  }
}

export function resultContent(call: Call, { content, details, isError }: ToolResult): ToolCallContent[] {
  const hunks = isObject(details) ? (details.structuredPatch as Hunk[] | undefined) : undefined
  const diffs = isError ? [] : diffContent(call, hunks)
  return diffs.length > 0 ? diffs : [textContent(fenced(textOf(content)))]
}

/** One diff for each hunk. Without hunks, the diff is made from the call's arguments. */
export function diffContent(call: Call, hunks: readonly Hunk[] = []): ToolCallContent[] {
  const path = pathOf(call)
  const { old_string, new_string, content = new_string } = call.input
  if (!path || KINDS[call.name] !== 'edit') return []
  if (hunks.length === 0 && typeof content === 'string')
    return [{ type: 'diff', path, oldText: typeof old_string === 'string' ? old_string : null, newText: content }]
  const side = ({ lines }: Hunk, mark: string): string =>
    lines.flatMap((line) => (line[0] === ' ' || line[0] === mark ? `${line.slice(1)}\n` : [])).join('')
  return hunks.map((hunk) => ({ type: 'diff', path, oldText: side(hunk, '-') || null, newText: side(hunk, '+') }))
}

export function textContent(text: string): ToolCallContent {
  return { type: 'content', content: { type: 'text', text } }
}

/** Editors draw text as Markdown, in which a file or a command could hide its lines or load an image. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

function pathOf({ input }: Call): string | undefined {
  const path = input.file_path ?? input.notebook_path
  return typeof path === 'string' && isAbsolute(path) ? path : undefined
}
