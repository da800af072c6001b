// `reins --input-format stream-json`: prompts and requests come in on stdin, one a line, until the host closes it.
import { messageOf, UserError } from '../../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import type { SessionOptions } from '../../engine/events.ts'
import type { HeadlessOptions } from '../headless/print.ts'
import { HostedSession } from '../hosted/hosted-session.ts'
import { userMessageOf } from '../hosted/user-message.ts'
import { logForDebugging } from '../shared/debug-log.ts'
import { complain, reportOnStderr } from '../shared/diagnostics.ts'
import { closeOnSignals, exitBySignal } from '../shared/signals.ts'
import { failedResume } from '../stream-json/result.ts'
import { Channel } from './channel.ts'
import { readLines } from './lines.ts'

export function serveHost(
  prompt: string | undefined,
  options: SessionOptions,
  output: HeadlessOptions,
): Promise<number> {
  return new Promise((resolve, reject) => new Server(options, output, reject).serve(prompt).then(resolve, reject))
}

class Server {
  private readonly channel: Channel
  private hosted?: HostedSession
  private hasFailed = false

  constructor(
    private readonly options: SessionOptions,
    private readonly output: HeadlessOptions,
    private readonly onFailedStart: (error: unknown) => void,
  ) {
    this.channel = new Channel(options.env)
  }

  /** Resolves to the exit code: 1 if the last result was an error. */
  async serve(prompt: string | undefined): Promise<number> {
    const { isEnding } = closeOnSignals(() => this.hosted)
    if (prompt) this.receive(userMessageOf(prompt))
    let number = 0
    for await (const line of readLines(process.stdin)) this.receiveLine(line, ++number)
    this.channel.inputEnded()
    await this.hosted?.drain()
    await this.hosted?.close()
    return isEnding() ? exitBySignal() : Number(this.hasFailed)
  }

  /** A line that cannot be used is reported and skipped. */
  private receiveLine(line: string | UserError, number: number): void {
    if (typeof line === 'string' && line.trim() === '') return
    const frame = typeof line === 'string' ? parseJson(line) : undefined
    try {
      if (line instanceof UserError) throw line
      this.receive(frame)
    } catch (error) {
      const text = `Line ${number} of the input was skipped. ${messageOf(error)}`
      complain(text)
      this.channel.fail((isObject(frame) && frame.request_id) || null, text)
    }
  }

  private receive(frame: unknown): void {
    if (!isObject(frame)) throw new UserError('It is not a JSON object.')
    switch (frame.type) {
      case 'user':
        this.session().prompt(frame)
        break
      case 'control_request':
        if (!isObject(frame.request) || frame.request_id === undefined)
          throw new UserError('It needs "request" and "request_id".')
        this.answer(frame.request_id, frame.request)
        break
      case 'control_response':
        if (!isObject(frame.response)) throw new UserError('It needs "response".')
        this.channel.settle(frame.response)
        break
      // A request that the host withdraws is still answered, and the host drops the answer.
      case 'control_cancel_request':
      case 'keep_alive':
        break
      default:
        throw new UserError('Its "type" is none of user, control_request and control_response.')
    }
  }

  private answer(id: unknown, request: JsonObject): void {
    const { channel } = this
    const isInitialize = request.subtype === 'initialize'
    if (isInitialize && !this.hosted) {
      this.open({ id, request })
      return
    }
    this.session()
      .request(request)
      .then(
        (reply) => (isInitialize ? channel.answerInitialize(id, reply) : channel.succeed(id, reply)),
        (error) => channel.fail(id, error),
      )
  }

  /** The session opens on the first frame, since `initialize` may bring part of the set-up. A host may go without it. */
  private session(): HostedSession {
    return this.hosted ?? this.open()
  }

  private open(initialize?: { id: unknown; request: JsonObject }): HostedSession {
    const { channel, output } = this
    let unanswered = initialize
    this.hosted = new HostedSession(this.options, initialize?.request ?? {}, {
      ...output,
      elicits: initialize !== undefined,
      ask: channel.ask,
      send: (message) => {
        if (message.type === 'result') this.hasFailed = message.is_error
        channel.send(message)
      },
      observe(event) {
        reportOnStderr(event)
        logForDebugging(event, output)
      },
      onInitialized(description) {
        if (unanswered) channel.answerInitialize(unanswered.id, description)
        unanswered = undefined
      },
    })
    this.hosted.opened.catch((error) => {
      if (unanswered) channel.fail(unanswered.id, error)
      if (this.options.resume) channel.send(failedResume(this.options.resume, error))
      this.onFailedStart(error)
    })
    return this.hosted
  }
}
