// What the model has been shown. It only grows, which keeps prompt caches warm and thinking blocks valid.
import { estimateTokens } from '../../base/text.ts'
import { isThinking, reminder, textBlock, textOf } from '../../models/blocks.ts'
import type { Block, Message, Reply, ToolSpec, ToolUseBlock } from '../../models/types.ts'
import type { Transcript } from '../../store/transcript.ts'

/** Raised when stored conversations need a migration to be read. */
export const TRANSCRIPT_FORMAT = 1
const MEDIA_TOKENS = 1500

/** Sent ahead of the messages, and fixed for as long as they stand. */
export interface Prefix {
  system: string
  tools: readonly ToolSpec[]
}

/** Something that Reins tells the model, as opposed to what the user typed. */
export interface Note {
  text: string
  media?: readonly Block[]
  /** A note is not repeated while the last one on its topic says the same. */
  topic?: string
  /** The file whose use brought the note in. */
  trigger?: string
}

export interface Item {
  uuid: string
  message: Message
  kind: 'prompt' | 'note' | 'summary' | 'reply' | 'result'
  topic?: string
  trigger?: string
  /** Of a reply, as it was stored. */
  record?: object
}

export class History {
  prefix?: Prefix
  items: Item[] = []
  messages: Message[] = []
  /** As the provider last counted them, plus an estimate for what came since. */
  tokens = 0
  tokensAfterCompaction = 0
  /** A call that a hook has put off until the conversation is resumed. */
  deferred?: ToolUseBlock
  private topics = new Map<string, string>()

  constructor(readonly transcript: Transcript) {}

  /** Takes over what is already on disk. */
  adopt(prefix: Prefix | undefined, items: readonly Item[]): void {
    this.prefix = prefix
    this.items = []
    this.messages = []
    this.topics = new Map()
    this.tokens = prefix ? estimateTokens(JSON.stringify(prefix)) : 0
    for (const item of items) this.remember(item)
  }

  /** Providers reject thinking that was made under another prefix, so this drops the earlier thinking. */
  setPrefix(prefix: Prefix): void {
    this.transcript.append({ type: 'system', subtype: 'prefix', format: TRANSCRIPT_FORMAT, ...prefix })
    this.adopt(prefix, withoutThinking(this.items))
  }

  addPrompt(content: readonly Block[], uuid?: string): string {
    return this.add({ kind: 'prompt', message: { role: 'user', content }, uuid })
  }

  addResult(block: Block): string {
    return this.add({ kind: 'result', message: { role: 'user', content: [block] } })
  }

  addNote(note: Note): void {
    const { text, media = [], topic, trigger } = note
    if (!this.knows(note))
      this.add({ kind: 'note', message: { role: 'user', content: [reminder(text), ...media] }, topic, trigger })
  }

  knows({ text, topic }: Note): boolean {
    return topic !== undefined && this.topics.get(topic) === reminder(text).text
  }

  /** `sessionModel` is the one to resume with, where a skill's model or a fallback wrote the reply. */
  addReply({ id, model, content, stopReason, usage, costUsd, requestId }: Reply, sessionModel: string): string {
    const message: Message = { role: 'assistant', content, author: model.name }
    const stored = { id, type: 'message', role: 'assistant', model: model.id, content, stop_reason: stopReason, usage }
    const record = { message: stored, author: model.name, sessionModel, requestId: requestId ?? id, costUSD: costUsd }
    const uuid = this.add({ kind: 'reply', message, record })
    const counted = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    if (counted > 0) this.tokens = counted + usage.output_tokens
    return uuid
  }

  addSummary(text: string): void {
    this.add({ kind: 'summary', message: { role: 'user', content: [textBlock(text)] } })
  }

  /** Writes the item to the transcript and keeps it. Returns its id. */
  add(item: Omit<Item, 'uuid'> & { uuid?: string }): string {
    const { kind, message, topic, trigger, record } = item
    const marks = { isMeta: kind === 'note' || undefined, isCompactSummary: kind === 'summary' || undefined }
    const uuid = this.transcript.append({
      type: message.role,
      message,
      ...marks,
      topic,
      trigger,
      ...record,
      uuid: item.uuid,
    })
    this.remember({ uuid, kind, message, topic, trigger })
    return uuid
  }

  defer(call: ToolUseBlock): void {
    this.transcript.append({ type: 'system', subtype: 'deferred', callId: call.id })
    this.deferred = call
  }

  hasTopic(topic: string): boolean {
    return this.topics.has(topic)
  }

  /** Empties the history at a compaction. The prefix is written again, as readers stop at the boundary. */
  restart(compactMetadata: { trigger: string; preTokens: number }, spentUsd: number, prefix: Prefix): void {
    this.transcript.appendRoot({ type: 'system', subtype: 'compact_boundary', compactMetadata, spentUsd })
    this.items = []
    this.setPrefix(prefix)
  }

  /** Drops a prompt and all that followed it. */
  rewindTo(promptUuid: string): boolean {
    const index = this.items.findIndex(({ uuid }) => uuid === promptUuid)
    if (index < 0) return false
    const kept = this.items.slice(0, index)
    this.transcript.branchFrom(kept.at(-1)?.uuid ?? null)
    this.items = kept
    this.deferred = undefined
    if (this.prefix) this.setPrefix(this.prefix)
    return true
  }

  private remember(item: Item): void {
    this.items.push(item)
    if (item.message.content.length > 0) this.messages.push(item.message)
    if (item.topic) this.topics.set(item.topic, textOf(item.message.content))
    this.tokens += tokensIn(item.message.content)
  }
}

export function withoutThinking(items: readonly Item[]): Item[] {
  return items.map((item) => {
    const { content } = item.message
    if (!content.some(isThinking)) return item
    return { ...item, message: { ...item.message, content: content.filter((block) => !isThinking(block)) } }
  })
}

export function tokensIn(content: string | readonly Block[]): number {
  if (typeof content === 'string') return estimateTokens(content)
  return content.reduce((sum, block) => sum + tokensInBlock(block), 0)
}

function tokensInBlock(block: Block): number {
  switch (block.type) {
    case 'text':
      return estimateTokens(block.text)
    case 'tool_result':
      return tokensIn(block.content)
    case 'tool_use':
      return estimateTokens(JSON.stringify(block.input))
    case 'image':
    case 'document':
      return MEDIA_TOKENS
    default:
      return 0
  }
}
