// One of the editor's sessions: prompts go to the engine, and its events come back as updates.
import { randomUUID } from 'node:crypto'
import * as acp from '@agentclientprotocol/sdk'
import { unlessAborted } from '../../base/async.ts'
import { UserError } from '../../base/errors.ts'
import {
  type EngineEvent,
  type Host,
  isFailure,
  type Prompt,
  type SessionOptions,
  type TurnResult,
} from '../../engine/events.ts'
import { policyOf } from '../../engine/gate/policy.ts'
import { openSession } from '../../engine/session/open.ts'
import type { Session } from '../../engine/session/session.ts'
import { slashCommandIn } from '../../engine/turn/prompt.ts'
import { mayRead } from '../../permissions/read-check.ts'
import { loadSetup } from '../../setup/load.ts'
import type { PermissionMode } from '../../setup/types.ts'
import { promptFrom } from './content.ts'
import { type Ask, approve, askTrust, confirm } from './questions.ts'
import { CLEARING_COMMANDS, editorCommands, modesOf, stateUpdates } from './state.ts'
import { replayUpdates, Updates } from './updates.ts'

const TURN_FAILED = -32603

export class Thread {
  readonly id: string
  /** Absent until the user has trusted the project. */
  private session?: Session
  private readonly updates = new Updates()
  /** What the editor was last told, by kind of update. It begins with no plan. */
  private readonly told = new Map([['plan', JSON.stringify({ sessionUpdate: 'plan', entries: [] })]])
  /** Updates wait here until the editor has been given the session's id. */
  private held?: acp.SessionUpdate[] = []
  private turn?: { cancelled: AbortController; result?: TurnResult }

  private constructor(
    private readonly options: SessionOptions,
    private readonly client: acp.AgentContext,
  ) {
    this.id = options.resume === undefined ? randomUUID() : String(options.resume)
  }

  /** An untrusted project starts only at the first prompt: until the editor knows the session, it cannot ask for trust. */
  static async open(options: SessionOptions, client: acp.AgentContext): Promise<Thread> {
    const thread = new Thread(options, client)
    const { state } = (await loadSetup(options)).trust
    if (options.resume || state === 'trusted' || state === 'unneeded') await thread.start()
    return thread
  }

  /** The answer to the request that opened it. Updates follow that answer. */
  introduce(): acp.NewSessionResponse {
    setImmediate(() => this.release())
    return { sessionId: this.id, modes: modesOf(this.session?.status() ?? this.options) }
  }

  async replay(): Promise<acp.LoadSessionResponse> {
    const items = this.session?.runtime.main.history.items ?? []
    for (const update of replayUpdates(items, this.options.cwd)) await this.notify(update)
    return this.introduce()
  }

  setMode(mode: string): void {
    if (!modesOf(this.session?.status() ?? this.options).availableModes.some(({ id }) => id === mode))
      throw new UserError(`The mode "${mode}" is not on offer.`)
    if (this.session) this.session.setMode(mode as PermissionMode)
    else this.options.permissionMode = mode as PermissionMode
  }

  async prompt(blocks: acp.ContentBlock[], signal: AbortSignal): Promise<acp.PromptResponse> {
    if (this.turn) throw new UserError('A prompt is still running in this session. Cancel it first.')
    const turn: Thread['turn'] = { cancelled: new AbortController() }
    const isCancelled = (): boolean => turn.cancelled.signal.aborted
    this.turn = turn
    signal.addEventListener('abort', () => this.turn === turn && this.cancel())
    this.release()
    try {
      const session = this.session ?? (await this.start())
      if (!isCancelled()) session.send(promptFor(session, blocks))
      await session.idle()
    } catch (error) {
      if (!isCancelled()) throw error
    } finally {
      this.turn = undefined
    }
    return { stopReason: turn.result && !isCancelled() ? stopReasonOf(turn.result) : 'cancelled' }
  }

  cancel(): void {
    this.turn?.cancelled.abort()
    this.session?.unqueue()
    this.session?.interrupt()
  }

  async close(): Promise<void> {
    this.cancel()
    await this.session?.close()
  }

  private async start(): Promise<Session> {
    const host: Host = {
      emit: (event) => this.receive(event),
      approve: (request, signal) => approve(this.asker(signal), request),
      trust: (trust, root) => askTrust(this.asker(), trust, root),
      confirm: (question) => confirm(this.asker(), question),
    }
    const conversationId = this.options.resume ? undefined : this.id
    this.session = await openSession({ ...this.options, conversationId }, host)
    this.tellState()
    return this.session
  }

  /** Outside a turn there is nobody to ask. */
  private asker(signal = this.turn?.cancelled.signal): Ask {
    return async (toolCall, options) => {
      if (!signal) return undefined
      const question = { sessionId: this.id, toolCall, options }
      const { requestPermission } = acp.methods.client.session
      const asked: Promise<acp.RequestPermissionResponse> = this.client.request(requestPermission, question, {
        cancellationSignal: signal,
      })
      const outcome = (await unlessAborted(asked, signal))?.outcome
      return outcome?.outcome === 'selected' ? outcome.optionId : undefined
    }
  }

  private receive(event: EngineEvent): void {
    for (const update of this.updates.of(event)) this.send(update)
    if (event.type === 'turn_end' && this.turn) this.turn.result = event.result
    if (event.type === 'status' || event.type === 'tool_end' || event.type === 'turn_end') this.tellState()
  }

  private tellState(): void {
    for (const update of this.session ? stateUpdates(this.session) : []) {
      const text = JSON.stringify(update)
      if (this.told.get(update.sessionUpdate) !== text) this.send(update)
      this.told.set(update.sessionUpdate, text)
    }
  }

  private release(): void {
    const { held = [] } = this
    this.held = undefined
    for (const update of held) this.send(update)
  }

  private send(update: acp.SessionUpdate): void {
    if (this.held) this.held.push(update)
    else void this.notify(update)
  }

  /** It fails only once the editor has gone, which ends the session anyway. */
  private notify(update: acp.SessionUpdate): Promise<void> {
    return this.client.notify(acp.methods.client.session.update, { sessionId: this.id, update }).catch(() => {})
  }
}

function promptFor({ runtime }: Session, blocks: acp.ContentBlock[]): Prompt {
  const prompt = promptFrom(blocks, (path) => mayRead(path, policyOf(runtime.main)))
  const name = slashCommandIn(prompt)?.name ?? ''
  if (CLEARING_COMMANDS.includes(name) && !editorCommands(runtime).some((command) => command.name === name))
    throw new UserError('Start a new session in the editor instead.')
  return prompt
}

function stopReasonOf({ ending, stopReason }: TurnResult): acp.StopReason {
  if (ending.reason === 'aborted') return 'cancelled'
  if (ending.reason === 'max_turns') return 'max_turn_requests'
  if (ending.reason === 'refusal') return 'refusal'
  if (isFailure(ending)) throw new acp.RequestError(TURN_FAILED, ending.text)
  return stopReason === 'max_tokens' ? 'max_tokens' : 'end_turn'
}
