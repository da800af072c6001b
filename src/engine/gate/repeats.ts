import type { ToolUseBlock } from '../../models/types.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { Turn } from '../agent/agent.ts'

const ADVICE = 'This call has failed twice in the same way. Do not send it again: change it, or try something else.'

/** The same result would draw the same call from a weak model, for ever. */
export function notingRepeat(turn: Turn, { name, input }: ToolUseBlock, result: ToolResult): ToolResult {
  const previous = turn.lastFailure
  turn.lastFailure = result.isError ? JSON.stringify([name, input, result.content]) : undefined
  const isRepeat = previous !== undefined && previous === turn.lastFailure && typeof result.content === 'string'
  return isRepeat ? { ...result, content: `${result.content}\n${ADVICE}` } : result
}
