import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '../../base/errors.ts'
import { headAndTail } from '../../base/text.ts'
import { textBlock, textOf } from '../../models/blocks.ts'
import type { ToolResult } from '../../tools/types.ts'
import type { Agent } from '../agent/agent.ts'
import { shareOfWindow } from '../context/window.ts'
import type { PreparedCall } from './prepare.ts'

const DEFAULT_MAX_CHARS = 100_000
const MAX_WINDOW_SHARE = 0.25

/** The gate's last step: no single result may crowd out the rest of the window. */
export function capped(agent: Agent, { id, tool }: Pick<PreparedCall, 'id' | 'tool'>, result: ToolResult): ToolResult {
  const { content } = result
  const text = textOf(content)
  const media = typeof content === 'string' ? [] : content.filter((block) => block.type !== 'text')
  if (text.trim() === '') return { ...result, content: media.length > 0 ? media : '(no output)' }
  const limit = Math.min(tool.maxResultChars ?? DEFAULT_MAX_CHARS, shareOfWindow(agent, MAX_WINDOW_SHARE))
  if (text.length <= limit) return result
  const shortened = `${headAndTail(text, limit)}\n[${saveWhole(agent, id, text)}]`
  return { ...result, content: media.length > 0 ? [textBlock(shortened), ...media] : shortened }
}

function saveWhole({ conversation }: Agent, callId: string, text: string): string {
  try {
    const file = join(conversation.outputDir(), `${callId.replace(/\W/g, '_')}.txt`)
    writeFileSync(file, text, { mode: 0o600 })
    return `The whole result is in ${file}`
  } catch (error) {
    return `The whole result could not be saved: ${messageOf(error)}`
  }
}
