// The reply that the model is streaming.
import { textOf } from '../../../models/blocks.ts'
import type { Reply, StreamEvent } from '../../../models/types.ts'
import { answerEntry } from '../entries/answer.ts'
import { liveThinking, thinkingEntry } from '../entries/thinking.ts'
import { Pieces } from '../markdown/pieces.ts'
import type { Entry, Transcript } from '../transcript.ts'

export class LiveReply {
  private thinking = ''
  private hasShownText = false
  private readonly pieces = new Pieces((piece) => this.transcript.add(answerEntry(piece)))

  constructor(private readonly transcript: Transcript) {}

  /** With `holdsText`, the text waits for `finish`, because a hook may want to show something else. */
  take({ type, delta }: StreamEvent, holdsText: boolean): void {
    if (type === 'content_block_start' || type === 'content_block_stop') this.settle()
    this.thinking += delta?.thinking ?? ''
    if (!delta?.text || holdsText) return
    this.hasShownText = true
    this.pieces.add(delta.text)
  }

  finish(reply: Reply, displayText: string | undefined): void {
    this.settle()
    if (!this.hasShownText) this.pieces.add(displayText ?? textOf(reply.content))
    this.end()
  }

  /** What has been seen stays, also when the reply was cut short. */
  end(): void {
    this.settle()
    this.hasShownText = false
  }

  entries(): Entry[] {
    const piece = this.pieces.unsettled
    return [...(this.thinking.trim() ? [liveThinking(this.thinking)] : []), ...(piece ? [answerEntry(piece)] : [])]
  }

  private settle(): void {
    if (this.thinking.trim()) this.transcript.add(thinkingEntry(this.thinking))
    this.thinking = ''
    this.pieces.end()
  }
}
