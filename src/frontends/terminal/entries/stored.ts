// The entries of a conversation that was not watched as it happened.
import type { Item } from '../../../engine/conversation/history.ts'
import { textOf } from '../../../models/blocks.ts'
import type { Block, ToolUseBlock } from '../../../models/types.ts'
import type { Places } from '../../../setup/types.ts'
import { shortPath } from '../format.ts'
import type { Entry } from '../transcript.ts'
import type { Chat } from '../ui.ts'
import { answerEntries } from './answer.ts'
import { callEntry } from './call.ts'
import { noticeEntry } from './notice.ts'
import { promptEntry } from './prompt.ts'
import { thinkingEntry } from './thinking.ts'

/** The viewer has the rest. */
const SHOWN_ENTRIES = 60

/** Prints the end of the conversation. Its start is not looked at until someone asks for it. */
export function showConversation({ session, transcript }: Chat): void {
  const { places } = session.runtime.setup
  const { items } = session.runtime.main.history
  // At a prompt, so that no call is parted from its result.
  const cut = Math.max(
    0,
    items.findLastIndex(({ kind }, index) => kind === 'prompt' && index < items.length - SHOWN_ENTRIES),
  )
  const start = items.slice(0, cut)
  const end = storedEntries(items.slice(cut), places)
  const unshown = end.slice(0, -SHOWN_ENTRIES)
  if (cut > 0 || unshown.length > 0) transcript.add(noticeEntry('info', 'ctrl+o shows the start of this conversation.'))
  transcript.restart(() => [...storedEntries(start, places), ...unshown])
  for (const entry of end.slice(-SHOWN_ENTRIES)) transcript.add(entry)
}

function storedEntries(items: readonly Item[], places: Places): Entry[] {
  const calls = new Map<string, ToolUseBlock>()
  const entriesOf = (block: Block, isReply: boolean): Entry[] => {
    if (block.type === 'tool_use') calls.set(block.id, block)
    if (block.type === 'text' && isReply) return answerEntries(block.text)
    if (block.type === 'thinking' && block.thinking.trim()) return [thinkingEntry(block.thinking)]
    if (block.type !== 'tool_result') return []
    const call = calls.get(block.tool_use_id)
    return call
      ? [callEntry(call, titleFromInput(call, places), { content: block.content, isError: block.is_error })]
      : []
  }
  return items.flatMap((item) => {
    if (item.kind === 'prompt') return [promptEntry(typedText(item))]
    if (item.kind === 'summary') return [noticeEntry('info', 'What came before this was replaced with a summary.')]
    return item.message.content.flatMap((block) => entriesOf(block, item.kind === 'reply'))
  })
}

/** A prompt without its attachments. */
export function typedText({ message }: Item): string {
  return textOf(message.content.filter(({ type }) => type === 'text').slice(0, 1))
}

/** For a call that its tool has not described. */
export function titleFromInput({ input }: ToolUseBlock, places: Places): string {
  const main = [input.file_path, input.command, input.pattern, input.description, ...Object.values(input)]
  const title = main.find((value) => typeof value === 'string') ?? ''
  return title === input.file_path ? shortPath(title, places) : title
}
