// What the user has sent and the engine has not yet taken up. It joins the transcript at the point where it is read.
import type { Prompt } from '../../../engine/events.ts'
import type { Session } from '../../../engine/session/session.ts'
import { promptEntry } from '../entries/prompt.ts'
import { oneLine, shorten } from '../layout.ts'
import { dim } from '../style.ts'
import type { Transcript } from '../transcript.ts'

export class Outbox {
  private readonly waiting = new Map<Prompt, string>()

  constructor(
    private readonly session: Session,
    private readonly transcript: Transcript,
  ) {}

  send(prompt: Prompt, typed: string): void {
    this.waiting.set(prompt, typed)
    this.session.send(prompt)
  }

  printTaken(): void {
    for (const [prompt, typed] of this.waiting) {
      if (this.session.queued.includes(prompt)) continue
      this.waiting.delete(prompt)
      this.transcript.add(promptEntry(typed))
    }
  }

  /** Returns what was typed. */
  takeBack(): string[] {
    this.printTaken()
    this.session.unqueue()
    const typed = [...this.waiting.values()]
    this.waiting.clear()
    return typed
  }

  rows(width: number): string[] {
    return [...this.waiting].map(([{ steer }, typed]) =>
      dim(shorten(`  ${steer ? 'next step' : 'after this turn'} > ${oneLine(typed.slice(0, 2 * width))}`, width)),
    )
  }
}
