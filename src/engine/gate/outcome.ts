import type { ToolResult } from '../../tools/types.ts'
import type { Ending } from '../events.ts'

/** What comes out of the gate. */
export interface Outcome {
  result: ToolResult
  /** The turn ends after this call. */
  halt?: Ending
}

export function failed(content: string, halt?: Ending): Outcome {
  return { result: { content, isError: true }, halt }
}
