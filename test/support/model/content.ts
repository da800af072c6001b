import type { Json } from '../json-lines.ts'

/** A content block as the Anthropic API spells it. The other wire formats are translated from and to this. */
export type Block = { type: string; [field: string]: Json }
export type Content = string | Block[] | null | undefined

export const blocksOf = (content: Content): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])

/** All the text in a message's content, that of tool results included. */
export const textOf = (content: Content): string =>
  blocksOf(content)
    .map((block) => block.text ?? (block.type === 'tool_result' ? textOf(block.content) : ''))
    .join('\n')
