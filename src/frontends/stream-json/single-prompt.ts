import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import type { SDKMessage } from '../sdk/types/messages.ts'
import { initMessage, serverStates } from './init-message.ts'
import { MessageStream, type StreamOptions } from './messages.ts'

/** The messages of a run with one prompt, in this order: those of the session's start, `init`, and those of the turn. */
export class SinglePromptStream {
  /** Absent until `init` has been written. Events wait in `held` meanwhile. */
  private stream?: MessageStream
  private readonly held: EngineEvent[] = []

  constructor(
    private readonly options: StreamOptions,
    private readonly write: (message: SDKMessage) => void,
  ) {}

  report(event: EngineEvent): void {
    if (this.stream) this.stream.report(event)
    else this.held.push(event)
  }

  /** Scripts check the servers' states in `init`, so it waits for those still starting. The prompt does not wait. */
  async begin(session: Session, sendPrompt: () => void): Promise<void> {
    const stream = new MessageStream(session, this.options, this.write)
    for (const event of this.held.splice(0)) stream.report(event)
    const init = initMessage(session, await session.tools())
    sendPrompt()
    await session.runtime.servers?.settled()
    stream.send({ ...init, mcp_servers: serverStates(session) })
    for (const event of this.held.splice(0)) stream.report(event)
    this.stream = stream
  }
}
