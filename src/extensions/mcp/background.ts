// A call that takes minutes should not hold up the conversation: it becomes a task, and its result arrives later.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { headAndTail } from '../../base/text.ts'
import { textOf } from '../../models/blocks.ts'
import type { TaskEnding } from '../../tools/tasks.ts'
import type { ToolContext, ToolResult } from '../../tools/types.ts'
import { backgroundAfterMs, NEVER_MS } from './limits.ts'
import { safeName } from './names.ts'
import type { ServerTool } from './tools.ts'
import { within } from './waiting.ts'

export async function runOrBackground(
  tool: ServerTool,
  context: ToolContext,
  start: (signal: AbortSignal) => Promise<ToolResult>,
): Promise<ToolResult> {
  const delay = backgroundAfterMs(context.env, context.onOutput !== undefined)
  if (delay === NEVER_MS || context.signal.aborted) return start(context.signal)

  const ending = new AbortController()
  const stop = (): void => ending.abort()
  context.signal.addEventListener('abort', stop)
  const work = start(ending.signal)
  try {
    do {
      const result = await within(work, delay)
      if (result) return result
    } while (tool.connection.openQuestions > 0)
  } finally {
    context.signal.removeEventListener('abort', stop)
  }

  const { id } = context.tasks.start({
    type: 'mcp_task',
    description: tool.name,
    callId: context.callId,
    ending: work.then((result) => endingOf(result, tool, context)),
    stop,
  })
  return { content: `The call is still running, now as background task ${id}. Its result will reach you when it ends.` }
}

function endingOf({ content, isError }: ToolResult, tool: ServerTool, context: ToolContext): TaskEnding {
  const status = isError ? 'failed' : 'completed'
  const text = textOf(content)
  const summary = headAndTail(text, tool.maxResultChars)
  if (summary === text) return { status, summary }
  const file = join(context.outputDir(), `${safeName(context.callId)}.txt`)
  writeFileSync(file, text, { mode: 0o600 })
  return { status, summary: `${summary}\n\nThe whole result is in ${file}` }
}
