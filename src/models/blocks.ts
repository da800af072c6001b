import type { Block, TextBlock, ToolUseBlock } from './types.ts'

export function textBlock(text: string): TextBlock {
  return { type: 'text', text: text.toWellFormed() }
}

/** Marks what Reins tells the model, as opposed to what the user typed. */
export function reminder(text: string): TextBlock {
  return textBlock(`<system-reminder>\n${text}\n</system-reminder>`)
}

export function isReminder(block: Block): boolean {
  return block.type === 'text' && block.text.startsWith('<system-reminder>')
}

export function textOf(content: string | readonly Block[], separator = '\n'): string {
  if (typeof content === 'string') return content
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join(separator)
}

export function callsOf(content: readonly Block[]): ToolUseBlock[] {
  return content.filter((block) => block.type === 'tool_use')
}

export function isThinking(block: Block): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking'
}

export function isBlank(block: Block): boolean {
  return block.type === 'text' && !/\S/.test(block.text)
}
