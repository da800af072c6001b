// A host's user messages on their way into a session: which wait, which join a running turn, and how each is echoed.
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { slashCommandIn } from '../../engine/turn/prompt.ts'
import type { InputBlock } from '../../models/types.ts'
import type { Feed } from './feed.ts'
import { readUserMessage } from './user-message.ts'

export class PromptQueue {
  /** Of messages with `shouldQuery: false`. It goes with the next prompt. */
  private readonly heldContent: InputBlock[] = []
  private readonly seenIds = new Set<string>()
  /** The blocks that the host sent as a plain string. */
  private readonly plain = new WeakSet<InputBlock>()

  constructor(
    private readonly session: Session,
    private readonly feed: Feed,
  ) {}

  async admit(message: unknown): Promise<void> {
    const { session, feed } = this
    const { content, isPlain, priority, shouldQuery, uuid, verbatim } = readUserMessage(message)
    if (uuid && this.isRepeat(uuid)) return feed.echo(uuid, content, isPlain)
    if (uuid) this.seenIds.add(uuid)
    if (isPlain) for (const block of content) this.plain.add(block)
    this.heldContent.push(...content)
    await feed.prepare()
    if (shouldQuery === false) return session.isBusy ? undefined : feed.answerLocally('')
    if (priority === 'now') session.interrupt()
    // Without a priority it stays undecided, for `letWaitingJoin`.
    const steer = priority === undefined ? undefined : priority === 'next'
    session.send({ content: this.heldContent.splice(0), uuid, verbatim, steer })
  }

  observe(event: EngineEvent): void {
    if (event.subagent) return
    if (event.type === 'tool_end' || event.type === 'turn_end') this.letWaitingJoin()
    if (event.type === 'prompt') {
      const [first, second] = event.content
      this.feed.echo(event.uuid, event.content, first !== undefined && !second && this.plain.has(first))
    }
  }

  /** Hosts send a message again when they doubt that it has arrived. It must not run twice. */
  private isRepeat(uuid: string): boolean {
    return this.seenIds.has(uuid) || this.session.runtime.main.history.items.some((item) => item.uuid === uuid)
  }

  /**
   * After a call or a turn, the waiting prompts all go into the model's next request. It stops at a slash command or at
   * a prompt with the priority `later`, so that the order is kept.
   */
  private letWaitingJoin(): void {
    for (const prompt of this.session.queued) {
      if (prompt.steer === false || slashCommandIn(prompt)) return
      prompt.steer = true
    }
  }
}
