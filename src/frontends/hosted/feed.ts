// A session's events as the messages that its host reads.
import { type Env, isOn } from '../../base/env.ts'
import { noUsage } from '../../engine/conversation/ledger.ts'
import type { EngineEvent } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { textOf } from '../../models/blocks.ts'
import type { InputBlock } from '../../models/types.ts'
import type { PermissionMode } from '../../setup/types.ts'
import type { Tool } from '../../tools/types.ts'
import type { SDKMessage, SessionState } from '../sdk/types/messages.ts'
import { system } from '../stream-json/body.ts'
import { initMessage } from '../stream-json/init-message.ts'
import { MessageStream, type StreamOptions } from '../stream-json/messages.ts'

export class Feed {
  private readonly stream: MessageStream
  private state: SessionState = 'idle'
  /** For the `init` message that opens each turn. */
  private tools?: readonly Tool[]
  private mode: PermissionMode
  private openQuestions = 0
  private readonly waitingForIdle: (() => void)[] = []

  constructor(
    private readonly session: Session,
    send: (message: SDKMessage) => void,
    private readonly options: StreamOptions & { env: Env },
  ) {
    this.stream = new MessageStream(session, options, send)
    this.mode = session.runtime.grants.mode
  }

  /** Call this before the first turn. Hosts check the servers' states in `init`, so it waits for those still starting. */
  async prepare(): Promise<void> {
    if (this.tools) return
    await this.session.runtime.servers?.settled()
    this.tools = await this.session.tools()
  }

  report(event: EngineEvent): void {
    const { session, stream } = this
    const { mode } = session.runtime.grants
    if (mode !== this.mode) stream.send(system('status', { status: null, permissionMode: mode }))
    this.mode = mode
    if (event.type === 'turn_start' && !event.subagent) {
      this.updateState()
      stream.send(initMessage(session, this.tools ?? []))
    }
    stream.report(event)
    // Deferred, because a finished task starts a new turn just after its event, and the session is then not idle.
    if (event.type === 'turn_end' || event.type === 'task') queueMicrotask(() => this.updateState())
  }

  /** Sends a result for a prompt that starts no turn, as hosts wait for one after every prompt. */
  answerLocally(text: string, failure?: 'failed'): void {
    const ending = { reason: 'local', failed: failure !== undefined, text } as const
    const nothing = { steps: 0, toolCalls: 0, usage: noUsage(), durationMs: 0, apiDurationMs: 0, denials: [] }
    this.report({ type: 'turn_end', result: { ...nothing, ending } })
  }

  /** For `--replay-user-messages`. A prompt that came as a plain string goes back as one. */
  echo(uuid: string, blocks: InputBlock[], isPlain: boolean): void {
    if (!this.options.replayUserMessages) return
    const message = { role: 'user', content: isPlain ? textOf(blocks) : blocks } as const
    this.stream.send({ type: 'user', message, parent_tool_use_id: null, uuid, isReplay: true })
  }

  async whileAsking<Answer>(asking: () => Promise<Answer>): Promise<Answer> {
    this.openQuestions++
    this.updateState()
    try {
      return await asking()
    } finally {
      this.openQuestions--
      this.updateState()
    }
  }

  /** Resolves when no turn is running, and none will follow from a background agent. */
  idle(): Promise<void> {
    const reached = new Promise<void>((resolve) => this.waitingForIdle.push(resolve))
    this.updateState()
    return reached
  }

  private updateState(): void {
    const { session, options } = this
    const isWorking = session.isBusy || session.runtime.main.tasks.running().some(({ type }) => type !== 'local_bash')
    const state = !isWorking ? 'idle' : this.openQuestions > 0 ? 'requires_action' : 'running'
    // The official SDKs keep our input open until they hear `idle`, and hide these messages from their callers.
    const isForCaller = isOn(options.env, 'CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS')
    if (state !== this.state && (isForCaller || isOn(options.env, 'CLAUDE_CODE_SDK_READS_SESSION_STATE')))
      this.stream.send(system('session_state_changed', { state, sdk_host_only: !isForCaller }))
    this.state = state
    if (state === 'idle') for (const resolve of this.waitingForIdle.splice(0)) resolve()
  }
}
