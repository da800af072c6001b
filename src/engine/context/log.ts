// A history as plain text, for a model that is to read about it and not to continue it.
import { headAndTail } from '../../base/text.ts'
import { textOf } from '../../models/blocks.ts'
import type { Block, Message } from '../../models/types.ts'
import type { History } from '../conversation/history.ts'

const MAX_TOOL_CHARS = 4000

/** Instructions, listings and other notes on a topic are left out. */
export function logOf({ items }: History): string {
  return items
    .filter(({ topic }) => !topic)
    .flatMap(({ message }) => message.content.map((block) => logLine(message.role, block)))
    .join('')
}

function logLine(role: Message['role'], block: Block): string {
  switch (block.type) {
    case 'text':
      return `[${role}] ${block.text}\n`
    case 'tool_use':
      return `[call] ${block.name} ${headAndTail(JSON.stringify(block.input), MAX_TOOL_CHARS)}\n`
    case 'tool_result':
      return `[result] ${headAndTail(textOf(block.content), MAX_TOOL_CHARS)}\n`
    case 'image':
    case 'document':
      return `[${role}] (${block.type})\n`
    default:
      return ''
  }
}
