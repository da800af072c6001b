// One server for the length of a conversation: its state and lists, across any number of sessions with it.
import { unlessAborted, within } from '../../base/async.ts'
import { messageOf, UserError } from '../../base/errors.ts'
import { clip, printable } from '../../base/text.ts'
import type { McpServer } from '../../setup/types.ts'
import { type Catalog, CatalogMemory } from './catalog.ts'
import type { Link } from './client/link.ts'
import type { Session } from './client/session.ts'
import { kindOf, NOT_RESENT } from './failure.ts'
import { blocksStart, firstRequestWaitMs } from './limits.ts'
import { Secrets } from './secrets.ts'
import type { Elicitation, ElicitationAnswer, McpServices, McpStatus } from './types.ts'

/** A server whose lists are remembered starts this late, so that it does not slow the first request to the model. */
const HEAD_START_MS = 200
const MAX_ERROR_CHARS = 2000

interface Attempt {
  ending: AbortController
  /** Never rejects: a failure is left in `status` and `error`. */
  session: Promise<Session | undefined>
}

export class Connection {
  status: McpStatus['status'] = 'pending'
  error: string | undefined
  /** Outlives a session, so that the next call can start another. */
  catalog: Catalog | undefined
  /** How many of the server's questions the user has yet to answer. */
  openQuestions = 0
  private attempt: Attempt | undefined
  private closed = false
  private delayedStart: NodeJS.Timeout | undefined
  private readonly createdAt = Date.now()
  private readonly memory: CatalogMemory
  private readonly endings = new Set<Promise<void>>()

  constructor(
    readonly server: McpServer,
    readonly services: McpServices,
  ) {
    this.memory = new CatalogMemory(server, services.places)
    if (server.state !== 'enabled') {
      this.closed = true
      if (server.state === 'disabled') this.status = 'disabled'
      return
    }
    this.catalog = blocksStart(server, services.env) ? undefined : this.memory.recall()
    if (this.catalog) this.delayedStart = setTimeout(() => this.connect(), HEAD_START_MS).unref()
    else void this.connect()
  }

  get isStarting(): boolean {
    return this.status === 'pending' && !this.closed
  }

  /** Waits until there are lists to show a model, or it is no longer worth waiting. */
  async ready(signal?: AbortSignal): Promise<void> {
    if (this.catalog || !this.attempt) return
    const waited = Date.now() - this.createdAt
    await within(this.attempt.session, Math.max(0, firstRequestWaitMs(this.server, this.services.env) - waited), signal)
    if (this.isStarting && !signal?.aborted) this.services.warn(this.trouble())
  }

  /** The session in use, or else a new one. `undefined` if none can be had. */
  async connect(signal?: AbortSignal): Promise<Session | undefined> {
    if (this.closed) return undefined
    clearTimeout(this.delayedStart)
    if (!this.attempt) {
      const ending = new AbortController()
      this.attempt = { ending, session: this.open(ending.signal) }
    }
    return signal ? unlessAborted(this.attempt.session, signal) : this.attempt.session
  }

  /** Sends one request. It is sent again, on a new session, only if it certainly did not run. */
  async use<T>(signal: AbortSignal, request: (session: Session) => Promise<T>, mayResend = true): Promise<T> {
    const session = await this.connect(signal)
    signal.throwIfAborted()
    if (!session) throw new UserError(this.trouble())
    try {
      return await request(session)
    } catch (error) {
      const kind = kindOf(error)
      if (kind === 'answered') throw new UserError(messageOf(error))
      if (kind !== 'unanswered') this.fail(session.link.signal, error)
      if (kind === 'undelivered' && mayResend) return this.use(signal, request, false)
      const outcome = kind === 'lost' || kind === 'unanswered' ? ` ${NOT_RESENT}` : ''
      throw new UserError(`${this.trouble(messageOf(error))}${outcome}`)
    }
  }

  /** Why the server cannot be used, for the user and the model alike. */
  trouble(error = this.error): string {
    const { name, state } = this.server
    const subject = `MCP server "${name}"`
    if (state !== 'enabled') return `${subject} is ${state === 'disabled' ? 'disabled' : 'not approved yet'}.`
    if (this.status === 'needs-auth') return `${subject} needs the user to sign in: run \`reins mcp login ${name}\`.`
    return error ? `${subject} failed: ${error.replace(/\.$/, '')}.` : `${subject} is still starting.`
  }

  async reconnect(): Promise<void> {
    await this.disconnect()
    await this.connect()
  }

  async rootsChanged(): Promise<void> {
    await (await this.attempt?.session)?.rootsChanged()
  }

  async close(): Promise<void> {
    this.closed = true
    clearTimeout(this.delayedStart)
    await this.disconnect()
  }

  private async open(signal: AbortSignal): Promise<Session | undefined> {
    const link: Link = {
      server: this.server,
      services: this.services,
      secrets: new Secrets(this.server, this.services.env),
      signal,
      atEnd: (release) => this.releaseAtEnd(signal, release),
      ask: (question, asking) => this.ask(question, asking),
      isAsking: () => this.openQuestions > 0,
      onCatalog: (catalog) => this.adopt(signal, catalog),
      onLost: (error) => this.fail(signal, error),
    }
    this.status = 'pending'
    this.error = undefined
    try {
      const { openSession } = await import('./client/open.ts')
      return await openSession(link)
    } catch (error) {
      // The next run must not count on a server that does not start.
      if (!signal.aborted) this.memory.keep(undefined)
      this.fail(signal, error, link.secrets)
      if (!this.attempt && !this.closed && this.error) this.services.warn(this.trouble())
      return undefined
    }
  }

  private ask(question: Elicitation, signal: AbortSignal): Promise<ElicitationAnswer> {
    this.openQuestions++
    return this.services.elicit(question, signal).finally(() => this.openQuestions--)
  }

  private adopt(attempt: AbortSignal, catalog: Catalog): void {
    if (attempt.aborted) return
    this.catalog = catalog
    this.status = 'connected'
    if (this.server.transport.type !== 'sdk') this.memory.keep(catalog)
    this.services.onChange()
  }

  /** Only an attempt's first failure is kept, since it causes the later ones. */
  private fail(attempt: AbortSignal, error: unknown, secrets?: Secrets): void {
    if (attempt.aborted) return
    this.status = kindOf(error) === 'needs-auth' ? 'needs-auth' : 'failed'
    this.error = clip(printable(secrets?.hide(messageOf(error)) ?? messageOf(error)), MAX_ERROR_CHARS)
    void this.disconnect()
    this.services.onChange()
  }

  private releaseAtEnd(attempt: AbortSignal, release: () => Promise<unknown>): void {
    const start = (): void => {
      const forget = (): void => void this.endings.delete(ending)
      const ending: Promise<void> = release().then(forget, forget)
      this.endings.add(ending)
    }
    if (attempt.aborted) start()
    else attempt.addEventListener('abort', start)
  }

  private async disconnect(): Promise<void> {
    const { attempt } = this
    this.attempt = undefined
    attempt?.ending.abort()
    await Promise.all(this.endings)
  }
}
