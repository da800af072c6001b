// A call that takes minutes should not hold up the conversation: it goes on by itself, and its result arrives later.

import { NEVER_MS, within } from '../../base/async.ts'
import type { ToolContext, ToolResult } from '../../tools/types.ts'
import type { Connection } from './connection.ts'
import { backgroundAfterMs } from './limits.ts'

export async function runOrBackground(
  connection: Connection,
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
    } while (connection.openQuestions > 0)
  } finally {
    context.signal.removeEventListener('abort', stop)
  }
  return { content: '', unfinished: { result: work, ending } }
}
