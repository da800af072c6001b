// One language server's process, and JSON-RPC with it.
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { CancellationTokenSource, createMessageConnection, type MessageConnection } from 'vscode-jsonrpc/node'
import type { Env } from '../../base/env.ts'
import { isMissing, UserError } from '../../base/errors.ts'
import { endGroup, startGroup } from '../../base/process.ts'
import type { LspServer } from '../../setup/types.ts'

const REQUEST_TIMEOUT_MS = 60_000
const SHUTDOWN_TIMEOUT_MS = 500
const POLL_MS = 25
const STDERR_KEPT = 1000

export class Connection {
  readonly rpc: MessageConnection
  /** Why the server is gone, once it is. */
  failure?: UserError
  private readonly name: string
  private readonly child: ChildProcessWithoutNullStreams
  private readonly gone = new AbortController()

  constructor({ name, command, args, env }: LspServer, cwd: string, inherited: Env) {
    this.name = name
    const child = startGroup(command, args, { cwd, env: { ...inherited, ...env } }) as ChildProcessWithoutNullStreams
    this.child = child
    let stderr = ''
    child.stderr.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-STDERR_KEPT)
    })
    child.on('error', (error) =>
      this.fail(`cannot start: ${isMissing(error) ? `install ${command} and put it on the PATH` : error.message}.`),
    )
    child.on('exit', (code, signal) => this.fail(`ended with ${signal ?? `code ${code}`}. ${stderr.trim()}`))
    this.rpc = createMessageConnection(child.stdout, child.stdin)
    this.rpc.onError(([error, unsent]) => {
      // A write fails only when the process is gone, and its exit says more.
      if (!unsent && child.stdin.writable) this.fail(`broke the protocol: ${error.message}`)
    })
    this.rpc.listen()
  }

  async request<T>(method: string, params: object, signal?: AbortSignal, timeoutMs = REQUEST_TIMEOUT_MS): Promise<T> {
    const cancellation = new CancellationTokenSource()
    try {
      return await this.wait(this.send<T>(method, params, cancellation), signal, timeoutMs)
    } catch (error) {
      if (!this.failure) cancellation.cancel()
      throw error
    }
  }

  /** A message that cannot be sent means a dead server, which the next request reports. */
  notify(method: string, params: object): void {
    if (this.child.stdin.writable && !this.failure) this.rpc.sendNotification(method, params).catch(() => {})
  }

  /** Gives up on `work` when time runs out, the caller aborts or the server dies. */
  wait<T>(work: Promise<T>, signal: AbortSignal | undefined, timeoutMs: number): Promise<T> {
    const signals = [this.gone.signal, signal].filter((each) => each !== undefined)
    return new Promise((resolve, reject) => {
      const abort = (): void => settle(reject, this.failure ?? signal?.reason)
      const late = `The language server ${this.name} did not answer within ${timeoutMs / 1000} s.`
      const timer = setTimeout(() => settle(reject, new UserError(late)), timeoutMs)
      function settle<V>(finish: (value: V) => void, value: V): void {
        clearTimeout(timer)
        for (const each of signals) each.removeEventListener('abort', abort)
        finish(value)
      }
      work.then(
        (value) => settle(resolve, value),
        (error) => settle(reject, this.failure ?? error),
      )
      for (const each of signals) each.addEventListener('abort', abort)
      if (signals.some(({ aborted }) => aborted)) abort()
    })
  }

  /** Returns whether the condition came to hold before the deadline. */
  async until(holds: () => boolean, deadline: number, signal: AbortSignal): Promise<boolean> {
    while (!holds() && performance.now() < deadline) {
      await sleep(POLL_MS, undefined, { signal })
      if (this.failure) throw this.failure
    }
    return holds()
  }

  fail(cause: string): void {
    if (this.failure) return
    this.failure = new UserError(`The language server ${this.name} ${cause}`.trim())
    this.gone.abort()
    this.rpc.dispose()
    endGroup(this.child)
  }

  async close(): Promise<void> {
    if (this.failure) return
    const farewell = async (): Promise<void> => {
      await this.rpc.sendRequest('shutdown')
      await this.rpc.sendNotification('exit')
    }
    await this.wait(farewell(), undefined, SHUTDOWN_TIMEOUT_MS).catch(() => {})
    this.fail('was stopped.')
  }

  /** Never settles for a dead pipe, so that the caller hears the exit code and not "EPIPE". */
  private async send<T>(method: string, params: object, { token }: CancellationTokenSource): Promise<T> {
    const never = new Promise<never>(() => {})
    if (this.child.pid === undefined || !this.child.stdin.writable) return never
    return this.rpc
      .sendRequest<T>(method, params, token)
      .catch((error) => (this.child.stdin.writable ? Promise.reject(error) : never))
  }
}
