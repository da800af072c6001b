// Each turn is encoded once, into a buffer that only grows, so a request costs the same however long its history.
import { callsOf, isBlank, isThinking } from './blocks.ts'
import { withoutMedia } from './media.ts'
import { isSmall, withNotesApart } from './small.ts'
import type { Target, Turn } from './target.ts'
import { adaptTool } from './tool-specs.ts'
import type { Block, Message, ModelRequest } from './types.ts'

interface EncodedTurn extends Turn {
  /** How many messages, and how many bytes, there are up to the end of this turn. */
  messageCount: number
  byteCount: number
}

const FIRST_CAPACITY = 32 * 1024
const OPEN_BRACKET = 0x5b
/** The newest marker writes the cache. The one before it finds the last write, however many blocks lie between. */
const CACHE_MARKERS = 2

/** A conversation is known by its first message, and forgotten with it. */
const bodies = new WeakMap<object, RequestBody>()

export function bodyFor(target: Target, request: ModelRequest): RequestBody {
  const key = request.messages[0] ?? request
  const known = bodies.get(key)
  if (known?.suits(target, request)) return known
  const body = new RequestBody(target, request)
  bodies.set(key, body)
  return body
}

/** For when what the server accepts has changed. */
export function forgetBody(request: ModelRequest): void {
  bodies.delete(request.messages[0] ?? request)
}

export class RequestBody {
  /** The ids of the tool calls encoded so far. */
  readonly callIds = new Set<string>()
  private bytes = Buffer.allocUnsafeSlow(FIRST_CAPACITY)
  private length = 0
  private readonly preambleLength: number
  private readonly messages: Message[] = []
  private readonly turns: EncodedTurn[] = []
  private readonly fixed: Pick<ModelRequest, 'system' | 'tools'>

  constructor(
    private readonly target: Target,
    { system, tools }: ModelRequest,
  ) {
    this.fixed = { system, tools }
    const offered = tools.filter(({ name }) => !target.refused.tools.has(name)).map(adaptTool)
    this.write(toJson(target.wire.preamble(system, offered, target)).slice(0, -']}'.length))
    this.preambleLength = this.length
  }

  suits(target: Target, { system, tools }: ModelRequest): boolean {
    return target === this.target && system === this.fixed.system && tools === this.fixed.tools
  }

  /** The bytes returned are never written to again. */
  encode(request: ModelRequest): Buffer[] {
    this.dropStaleTurns(request.messages)
    this.addTurns(request.messages)
    const fields = JSON.stringify(this.target.wire.fields(request, this.target))
    return [...this.withCacheMarkers(), Buffer.from(`],${fields.slice(1)}`)]
  }

  /** A turn is stale when its messages were replaced, or when a new message belongs to it. */
  private dropStaleTurns(messages: readonly Message[]): void {
    let shared = 0
    while (shared < this.messages.length && this.messages[shared] === messages[shared]) shared++
    const last = this.turns.findLastIndex(
      ({ role, messageCount }) => messageCount <= shared && this.nextSpeaker(messages, messageCount) !== role,
    )
    this.turns.length = last + 1
    this.messages.length = this.turns[last]?.messageCount ?? 0
    const length = this.turns[last]?.byteCount ?? this.preambleLength
    if (length === this.length) return
    this.length = length
    // An earlier request may still be sending the bytes that we are about to replace.
    this.moveTo(this.bytes.length)
  }

  private nextSpeaker(messages: readonly Message[], from: number): Message['role'] | undefined {
    return messages.slice(from).find((message) => this.visibleBlocks(message).length > 0)?.role
  }

  private addTurns(messages: readonly Message[]): void {
    let turn: EncodedTurn | undefined
    for (const message of messages.slice(this.messages.length)) {
      this.messages.push(message)
      const blocks = this.visibleBlocks(message)
      if (blocks.length === 0) continue
      if (turn && turn.role !== message.role) this.addTurn(turn)
      const earlier = turn?.role === message.role ? turn.blocks : []
      turn = { role: message.role, blocks: earlier.concat(blocks), messageCount: this.messages.length, byteCount: 0 }
    }
    if (turn) this.addTurn(turn)
  }

  private addTurn(turn: EncodedTurn): void {
    turn.blocks.sort((a, b) => Number(b.type === 'tool_result') - Number(a.type === 'tool_result'))
    for (const { id } of callsOf(turn.blocks)) this.callIds.add(id)
    const parts = isSmall(this.target.model) ? withNotesApart(turn) : [turn]
    for (const item of parts.flatMap((part) => this.target.wire.items(part, this.target, this.turns.at(-1)))) {
      if (this.bytes[this.length - 1] !== OPEN_BRACKET) this.write(',')
      this.write(toJson(item))
    }
    turn.byteCount = this.length
    this.turns.push(turn)
  }

  private visibleBlocks(message: Message): Block[] {
    const { model, refused, traits } = this.target
    const ownsThinking = message.author === model.name && !refused.thinkingOf.has(message)
    const blocks = message.content.filter((block) => (isThinking(block) ? ownsThinking : !isBlank(block)))
    if (blocks.every(isThinking)) return []
    return traits.textOnly || refused.mediaOf.has(message) ? blocks.map(withoutMedia) : blocks
  }

  private withCacheMarkers(): Buffer[] {
    const marker = this.target.wire.cacheMarker?.(this.target)
    const pieces: Buffer[] = []
    let start = 0
    for (const { role, byteCount } of this.turns.slice(-2 * CACHE_MARKERS)) {
      if (!marker || role !== 'user') continue
      pieces.push(this.bytes.subarray(start, byteCount - marker.fromEnd), Buffer.from(marker.text))
      start = byteCount - marker.fromEnd
    }
    return [...pieces, this.bytes.subarray(start, this.length)]
  }

  private write(text: string): void {
    const needed = this.length + Buffer.byteLength(text)
    if (needed > this.bytes.length) this.moveTo(2 * needed)
    this.length += this.bytes.write(text, this.length)
  }

  private moveTo(capacity: number): void {
    const bytes = Buffer.allocUnsafeSlow(capacity)
    this.bytes.copy(bytes, 0, 0, this.length)
    this.bytes = bytes
  }
}

/** Half of a surrogate pair anywhere in the history would have every later request rejected. */
function toJson(value: unknown): string {
  const json = JSON.stringify(value)
  if (!json.includes('\\ud')) return json
  return JSON.stringify(value, (_key, part) => (typeof part === 'string' ? part.toWellFormed() : part))
}
