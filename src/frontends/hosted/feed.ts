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
import { initMessage } from '../stream-json/init-message.ts'
import { messagesFor, type StreamOptions, stamped } from '../stream-json/messages.ts'

export class Feed {
  private state: SessionState = 'idle'
  /** For the `init` message that opens each turn. */
  private tools?: readonly Tool[]
  private mode: PermissionMode
  private openQuestions = 0
  private readonly waitingForIdle: (() => void)[] = []

  constructor(
    private readonly session: Session,
    private readonly send: (message: SDKMessage) => void,
    private readonly options: StreamOptions & { env: Env },
  ) {
    this.mode = session.runtime.grants.mode
  }

  /** Before the first turn. Hosts check the servers' states in `init`, so it waits for those still starting. */
  async prepare(): Promise<void> {
    if (this.tools) return
    await this.session.runtime.servers?.settled()
    this.tools = await this.session.tools()
  }

  report(event: EngineEvent): void {
    const { session } = this
    const { mode } = session.runtime.grants
    if (mode !== this.mode)
      this.send(stamped(session, { type: 'system', subtype: 'status', status: null, permissionMode: mode }))
    this.mode = mode
    if (event.type === 'turn_start' && !event.subagent) {
      this.updateState()
      this.send(initMessage(session, this.tools ?? []))
    }
    for (const message of messagesFor(session, event, this.options)) this.send(message)
    // A task's report starts a turn just after its event.
    if (event.type === 'turn_end' || event.type === 'task') queueMicrotask(() => this.updateState())
  }

  /** Hosts wait for one result for each prompt, also for one that starts no turn. */
  answerLocally(text: string, failure?: 'failed'): void {
    const ending = { reason: 'local', failed: failure !== undefined, text } as const
    const nothing = { steps: 0, toolCalls: 0, usage: noUsage(), durationMs: 0, apiDurationMs: 0, denials: [] }
    this.report({ type: 'turn_end', result: { ...nothing, ending } })
  }

  /** Tells the host that its prompt has been taken up. A prompt goes back in the form that it came in. */
  echo(uuid: string, blocks: InputBlock[], isPlain: boolean): void {
    if (!this.options.replayUserMessages) return
    const message = { role: 'user', content: isPlain ? textOf(blocks) : blocks } as const
    this.send(stamped(this.session, { type: 'user', message, parent_tool_use_id: null, uuid, isReplay: true }))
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
      this.send(
        stamped(session, { type: 'system', subtype: 'session_state_changed', state, sdk_host_only: !isForCaller }),
      )
    this.state = state
    if (state === 'idle') for (const resolve of this.waitingForIdle.splice(0)) resolve()
  }
}
