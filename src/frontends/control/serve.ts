// `reins --input-format stream-json`: prompts and requests come in on stdin, one a line, until the host closes it.
import { UserError } from '../../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../../base/schema.ts'
import type { SessionOptions } from '../../engine/events.ts'
import type { HeadlessOptions } from '../headless/print.ts'
import { HostedSession } from '../hosted/hosted-session.ts'
import { userMessageOf } from '../hosted/user-message.ts'
import { complain, logForDebugging, reportOnStderr } from '../shared/diagnostics.ts'
import { closeOnSignals } from '../shared/signals.ts'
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

  /** Resolves to the exit code, which follows the last result. */
  async serve(prompt: string | undefined): Promise<number> {
    const { isEnding } = closeOnSignals(() => this.hosted, ['SIGINT', 'SIGTERM', 'SIGHUP'])
    if (prompt) this.receive(userMessageOf(prompt))
    let number = 0
    for await (const line of readLines(process.stdin)) this.receiveLine(line, ++number)
    this.channel.inputEnded()
    await this.hosted?.finish()
    // A signal's handler is about to exit with its own code.
    return isEnding() ? new Promise(() => {}) : Number(this.hasFailed)
  }

  private receiveLine(line: string | UserError, number: number): void {
    if (typeof line === 'string' && line.trim() === '') return
    const frame = typeof line === 'string' ? parseJson(line) : undefined
    const fault = line instanceof UserError ? line.message : this.receive(frame)
    if (!fault) return
    const text = `Line ${number} of the input was skipped. ${fault}`
    complain(text)
    this.channel.fail((isObject(frame) && frame.request_id) || null, text)
  }

  /** Returns what is wrong with the frame, if anything. */
  private receive(frame: unknown): string | undefined {
    if (!isObject(frame)) return 'It is not a JSON object.'
    switch (frame.type) {
      case 'user':
        return void (this.hosted ?? this.open()).prompt(frame)
      case 'control_request':
        if (!isObject(frame.request) || frame.request_id === undefined) return 'It needs "request" and "request_id".'
        return void this.answer(frame.request_id, frame.request)
      case 'control_response':
        return isObject(frame.response) ? void this.channel.settle(frame.response) : 'It needs "response".'
      // The reply to a withdrawn request still comes, and the host drops it.
      case 'control_cancel_request':
      case 'keep_alive':
        return undefined
      default:
        return 'Its "type" is none of user, control_request and control_response.'
    }
  }

  private answer(id: unknown, request: JsonObject): void {
    if (!this.hosted && request.subtype === 'initialize') this.open({ id, request })
    else
      (this.hosted ?? this.open()).request(request).then(
        (reply) => (request.subtype === 'initialize' ? this.channel.greet(id, reply) : this.channel.succeed(id, reply)),
        (error) => this.channel.fail(id, error),
      )
  }

  /** On the first frame, since `initialize` may bring part of the set-up. A host may also go without. */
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
        if (unanswered) channel.greet(unanswered.id, description)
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
