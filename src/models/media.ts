import { textBlock } from './blocks.ts'
import type { Block, InputBlock, MediaBlock } from './types.ts'

export function isMedia(block: Block): block is MediaBlock {
  return block.type === 'image' || block.type === 'document'
}

/** The images and documents of a block, those inside a tool's result too. */
export function mediaIn(block: Block): MediaBlock[] {
  if (block.type !== 'tool_result') return isMedia(block) ? [block] : []
  return typeof block.content === 'string' ? [] : block.content.filter(isMedia)
}

export function withoutMedia(block: Block): Block {
  if (isMedia(block))
    return textBlock(`[A file of type ${block.source.media_type} that could not be shown to this model.]`)
  if (block.type !== 'tool_result' || typeof block.content === 'string') return block
  return { ...block, content: block.content.map(withoutMedia) as InputBlock[] }
}
