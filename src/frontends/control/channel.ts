// Our end of the pipe to a host: messages, replies to its requests, and questions that wait for its answer.
import { type Env, positiveInteger } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { Ask, Question } from '../hosted/questions.ts'
import { lineOf } from './lines.ts'

/** The Python SDK gives up on a longer line. */
const PYTHON_LINE_BYTES = 1024 * 1024
const PROBE_INTERVAL_MS = 500
const INPUT_CLOSED = 'The host has closed its end of the stream.'

export class Channel {
  private readonly maxLineBytes: number | undefined
  private readonly waiting = new Map<unknown, { question: Question; answer(response: JsonObject): void }>()
  private readonly parent = process.ppid
  private asked = 0
  private isInputOpen = true

  constructor(env: Env) {
    const isPython = env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-py')
    this.maxLineBytes = positiveInteger(env, 'REINS_MAX_LINE_BYTES') ?? (isPython ? PYTHON_LINE_BYTES : undefined)
  }

  readonly send = (message: object): void => {
    process.stdout.write(`${lineOf(message, this.maxLineBytes)}\n`)
  }

  succeed(request_id: unknown, response: unknown = {}): void {
    this.send({ type: 'control_response', response: { subtype: 'success', request_id, response } })
  }

  /** Also lists the permission questions that are still open, for a host that has lost its state. */
  answerInitialize(request_id: unknown, response: unknown): void {
    const pending_permission_requests = [...this.waiting]
      .filter(([, { question }]) => question.subtype === 'can_use_tool')
      .map(([id, { question }]) => ({ type: 'control_request', request_id: id, request: question }))
    const reply = { subtype: 'success', request_id, response, pending_permission_requests }
    this.send({ type: 'control_response', response: reply })
  }

  fail(request_id: unknown, error: unknown): void {
    this.send({ type: 'control_response', response: { subtype: 'error', request_id, error: messageOf(error) } })
  }

  readonly ask: Ask = (request, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted()
      if (!this.isInputOpen) throw new Error(INPUT_CLOSED)
      const request_id = `reins_${++this.asked}`
      const cancel = (): void => {
        this.send({ type: 'control_cancel_request', request_id })
        this.settle({ request_id, error: 'The question was withdrawn.' })
      }
      const answer = ({ subtype, response, error }: JsonObject): void => {
        signal?.removeEventListener('abort', cancel)
        if (subtype === 'success') resolve(response)
        else reject(new Error(String(error)))
      }
      this.waiting.set(request_id, { question: request, answer })
      signal?.addEventListener('abort', cancel)
      this.send({ type: 'control_request', request_id, request })
    })

  /** An answer that comes too late is dropped. */
  settle(response: JsonObject): void {
    this.waiting.get(response.request_id)?.answer(response)
    this.waiting.delete(response.request_id)
  }

  /**
   * A host that has closed our input may be waiting for the rest of the work, or it may have died. Only a failed write
   * shows which, so we write at intervals. On a socket an empty write is enough. On a pipe it takes real bytes, and
   * those are sent only once our parent process has changed.
   */
  inputEnded(): void {
    this.isInputOpen = false
    for (const request_id of this.waiting.keys()) this.settle({ request_id, error: INPUT_CLOSED })
    const probe = (): unknown =>
      process.ppid === this.parent ? process.stdout.write('') : this.send({ type: 'keep_alive' })
    setInterval(probe, PROBE_INTERVAL_MS).unref()
  }
}
