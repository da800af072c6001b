// What a front end holds. Commands come in as method calls, and events go out to its `Host`.
import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { Effort } from '../../models/types.ts'
import type { PermissionMode } from '../../setup/types.ts'
import type { Checkpoints } from '../../store/checkpoints/checkpoints.ts'
import type { Tool, ToolResult } from '../../tools/types.ts'
import { newTurn } from '../agent/agent.ts'
import { beginConversation } from '../conversation/begin.ts'
import type { StartSource } from '../conversation/conversation.ts'
import type { Prompt } from '../events.ts'
import { passGate } from '../gate/gate.ts'
import { fire } from '../hooks/fire.ts'
import { offerTools } from '../tools/toolset.ts'
import { slashCommandIn } from '../turn/prompt.ts'
import { runTurn } from '../turn/turn.ts'
import { afterChanges, checkpointsOf } from '../undo.ts'
import { setMode } from './grants.ts'
import { type EndReason, enterConversation, leaveConversation, stopServices } from './lifecycle.ts'
import { refreshSetup } from './reload.ts'
import type { Runtime } from './runtime.ts'
import { syncServers } from './servers.ts'
import { type SessionStatus, statusOf } from './status.ts'

export class Session {
  /** `undefined` stands for a turn without a prompt. */
  private queue: (Prompt | undefined)[] = []
  private working?: Promise<void>
  private interrupter?: AbortController
  private closing?: Promise<void>
  /** What an agent's definition or a SessionStart hook wants said first. */
  openingPrompt?: string

  /** Front ends may read the runtime, through the views in `status.ts` where there is one. They change it only here. */
  constructor(readonly runtime: Runtime) {}

  /** Starts a turn, or waits for the running one. Each turn ends with a `turn_end` event. */
  send(prompt?: Prompt): void {
    if (this.closing) return
    this.queue.push(prompt)
    this.working ??= this.work()
  }

  /** Resolves when no turn is running or waiting. */
  async idle(): Promise<void> {
    while (this.working) await this.working
  }

  get isBusy(): boolean {
    return this.working !== undefined
  }

  get queued(): Prompt[] {
    return this.queue.filter((prompt) => prompt !== undefined)
  }

  /** Takes back the prompts that have not begun. */
  unqueue(): Prompt[] {
    const { queued } = this
    this.queue = []
    return queued
  }

  /** Ends the running turn and leaves a valid conversation. Waiting prompts then run. */
  interrupt(): void {
    this.interrupter?.abort()
  }

  status(): SessionStatus {
    return statusOf(this.runtime)
  }

  setMode(mode: PermissionMode): void {
    setMode(this.runtime, mode)
  }

  /** Holds from the next request. Without a name, goes back to the model of the start. */
  async setModel(name?: string): Promise<void> {
    const { main, models } = this.runtime
    const model = name && name !== 'default' ? await models.resolve(name, main.model) : await models.main()
    const fields = { from_model: main.model.name, to_model: model.name, requested_model: name }
    const { block } = await fire(main, 'PreModelSwitch', fields)
    if (block !== undefined) throw new UserError(`A hook refused the switch: ${block}`)
    main.model = model
    main.emit({ type: 'status' })
    void fire(main, 'PostModelSwitch', fields)
  }

  setThinking(thinking: { effort?: Effort; thinkingBudget?: number }): void {
    Object.assign(this.runtime.main, thinking)
    this.runtime.main.emit({ type: 'status' })
  }

  /** Leaves this conversation for a new one, or for the stored one that `resume` names. Not while the model works. */
  async switchConversation(resume?: string): Promise<void> {
    const { runtime } = this
    const before = runtime.main
    if (resume === before.conversation.id) return
    await beginConversation(runtime, { resume, model: before.model })
    if (!resume) Object.assign(runtime.main, { effort: before.effort, thinkingBudget: before.thinkingBudget })
    // Stored at once, so that `--continue` does not bring back what was cleared.
    if (!resume) runtime.main.history.transcript.append({ type: 'system', subtype: 'clear' })
    await leaveConversation(before, resume ? 'resume' : 'clear')
    runtime.host.emit({ type: 'conversation_changed', cause: resume ? 'resume' : 'clear' })
    await syncServers(runtime, runtime.setup)
    await this.announceStart(resume ? undefined : 'clear')
  }

  /** Takes the conversation back to just before a prompt. Not while the model works. */
  rewind(promptUuid: string): void {
    const { history, emit } = this.runtime.main
    if (!history.rewindTo(promptUuid)) throw new UserError('That prompt is no longer in the conversation.')
    emit({ type: 'conversation_changed', cause: 'rewind' })
  }

  /** What the agent has changed, turn by turn, and the means to undo it. A turn has the id of its prompt. */
  checkpoints(): Promise<Checkpoints> {
    return checkpointsOf(this.runtime.main)
  }

  /** The tools that the model is offered, once servers have answered. */
  tools(): Promise<Tool[]> {
    return offerTools(this.runtime.main)
  }

  /** A call from outside any model, through the same gate. What the model would be told with it follows as `notes`. */
  async callTool(name: string, input: JsonObject, signal: AbortSignal): Promise<ToolResult & { notes: string[] }> {
    const { main } = this.runtime
    await refreshSetup(this.runtime, 'settings')
    main.turn = newTurn(`${name} call`)
    const { result } = await passGate(main, { type: 'tool_use', id: `call_${randomUUID()}`, name, input }, signal)
    await afterChanges(main)
    return { ...result, notes: main.inbox.take().map(({ text }) => text) }
  }

  /** Fires the Notification hooks. */
  async notify(type: string, message: string): Promise<JsonObject> {
    return (await fire(this.runtime.main, 'Notification', { notification_type: type, message })).output
  }

  /** Ends the turn, every child and every server. Safe to call again. */
  close(reason: EndReason = 'other'): Promise<void> {
    this.closing ??= this.shutDown(reason)
    return this.closing
  }

  /** For the running turn: the waiting prompts that may join it. */
  takeSteering(): Prompt[] {
    const joining = this.queued.filter((prompt) => prompt.steer && !prompt.shell && !slashCommandIn(prompt))
    if (joining.length > 0) this.queue = this.queue.filter((prompt) => !prompt || !joining.includes(prompt))
    return joining
  }

  /** Fires the SessionStart hooks, and from then on lets background work start a turn. */
  async announceStart(source: StartSource = this.runtime.main.conversation.source): Promise<void> {
    const { main, options } = this.runtime
    main.inbox.onWake = () => {
      if (!this.isBusy && !options.oneShot && main.history.prefix) this.send()
    }
    this.openingPrompt = await enterConversation(main, source)
  }

  private async work(): Promise<void> {
    // Lets `send` return before the first event.
    await undefined
    while (this.queue.length > 0) {
      this.interrupter = new AbortController()
      // Any number of calls, hooks and subagents may listen at once.
      setMaxListeners(0, this.interrupter.signal)
      const result = await runTurn(this, this.queue.shift(), this.interrupter.signal)
      const { inbox, emit } = this.runtime.main
      if (inbox.isUrgent && this.queue.length === 0 && result.ending.reason === 'completed' && !this.closing)
        this.queue.push(undefined)
      const isLast = this.queue.length === 0
      if (isLast) this.working = undefined
      emit({ type: 'turn_end', result })
      if (isLast) return
    }
    this.working = undefined
  }

  private async shutDown(reason: EndReason): Promise<void> {
    this.queue = []
    this.interrupt()
    await this.idle()
    await leaveConversation(this.runtime.main, reason)
    await stopServices(this.runtime)
  }
}
