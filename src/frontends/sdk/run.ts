// One conversation of the in-process SDK: the caller's options and callbacks on one side, a hosted session on the other.

import { EventEmitter, on, once } from 'node:events'
import { HostedSession } from '../hosted/hosted-session.ts'
import { userMessageOf } from '../hosted/user-message.ts'
import { logForDebugging } from '../shared/debug-log.ts'
import { warningOf } from '../shared/diagnostics.ts'
import { Callbacks } from './callbacks.ts'
import { checkOptions } from './check-options.ts'
import { declarationOf, sessionOptionsOf } from './options.ts'
import { plain } from './plain.ts'
import type { SDKMessage, SDKResultMessage } from './types/messages.ts'
import type { Options } from './types/options.ts'
import type { InitializationResult, Prompts } from './types/query.ts'

export class Run {
  readonly callbacks: Callbacks
  private readonly events = new EventEmitter()
  /** Listens from the start, so that nothing is lost before the caller reads. */
  private readonly unread = on(this.events, 'message', { close: ['end'] })
  readonly ended = once(this.events, 'end')
  private readonly hosted: HostedSession
  private description!: InitializationResult
  private openStreams = 0
  private ending?: Promise<void>
  private failure?: unknown

  constructor(options: Options, oneShot: boolean) {
    checkOptions(options)
    this.callbacks = new Callbacks(options)
    const declaration = { ...declarationOf(options), ...this.callbacks.declare() }
    this.hosted = new HostedSession({ ...sessionOptionsOf(options), oneShot }, plain(declaration), {
      includePartialMessages: options.includePartialMessages,
      includeHookEvents: options.includeHookEvents,
      replayUserMessages: options.extraArgs?.['replay-user-messages'] !== undefined,
      permissionPromptTool: options.canUseTool ? 'stdio' : options.permissionPromptToolName,
      elicits: options.onElicitation !== undefined,
      ask: this.callbacks.ask,
      send: (message) => this.events.emit('message', plain(message)),
      observe: (event) => {
        try {
          logForDebugging(event, options)
          const warning = warningOf(event)
          if (warning) options.stderr?.(`${warning}\n`)
        } catch (error) {
          void this.end(error)
        }
      },
      onInitialized: (description) => {
        this.description = plain(description)
      },
    })
    this.hosted.opened.catch((error) => this.end(error))
  }

  async ready(): Promise<InitializationResult> {
    await this.hosted.opened
    return this.description
  }

  async request<Reply>(subtype: string, fields: object = {}): Promise<Reply> {
    return (await this.hosted.request(plain({ subtype, ...fields }))) as Reply
  }

  /** Never rejects: if the caller's stream fails, the query ends with that error. */
  async sendPrompts(prompts: Prompts): Promise<void> {
    this.openStreams++
    try {
      for await (const message of typeof prompts === 'string' ? [userMessageOf(prompts)] : prompts) {
        if (this.ending) return
        this.hosted.prompt(plain(message))
      }
      this.openStreams--
      void this.endWhenDone()
    } catch (error) {
      await this.end(error)
    }
  }

  async *messages(throwsOnFailedResult: boolean): AsyncGenerator<SDKMessage, void> {
    let last: SDKResultMessage | undefined
    for await (const [message] of this.unread as AsyncIterable<[SDKMessage]>) {
      if (message.type === 'result') last = message
      yield message
    }
    if (this.failure) throw this.failure
    if (throwsOnFailedResult && last?.is_error && !last.terminal_reason.startsWith('aborted'))
      throw new Error(last.subtype === 'success' ? last.result : last.errors.join('\n'))
  }

  /** Never rejects. The first call decides whether the query ends with an error. */
  end(failure?: unknown): Promise<void> {
    this.ending ??= this.shutDown(failure)
    return this.ending
  }

  private async endWhenDone(): Promise<void> {
    try {
      await this.hosted.drain()
      if (this.openStreams === 0) await this.end()
    } catch (error) {
      await this.end(error)
    }
  }

  private async shutDown(failure: unknown): Promise<void> {
    this.failure = failure
    try {
      await this.hosted.close()
      await this.callbacks.close()
    } catch (error) {
      this.failure ??= error
    }
    this.events.emit('end')
  }
}
