// A session that another program drives. The control protocol and the in-process SDK differ only in their `Peer`.
import { messageOf, UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import type { EngineEvent, Host, SessionOptions } from '../../engine/events.ts'
import { openRuntime, startSession } from '../../engine/session/open.ts'
import type { Runtime } from '../../engine/session/runtime.ts'
import type { Session } from '../../engine/session/session.ts'
import type { SDKMessage } from '../sdk/types/messages.ts'
import type { InitializationResult } from '../sdk/types/query.ts'
import { letCommandsFinish } from '../shared/background.ts'
import type { StreamOptions } from '../stream-json/messages.ts'
import { readDeclaration, withDeclaration } from './declaration.ts'
import { Feed } from './feed.ts'
import { hostHooks } from './host-hooks.ts'
import { HostServers } from './host-servers.ts'
import { type Operand, operate } from './operations.ts'
import { PromptQueue } from './prompt-queue.ts'
import { approveWithTool, withToolHidden } from './prompt-tool.ts'
import { type Ask, approvalIn, approvalQuestion, elicitFrom } from './questions.ts'
import { describeSession } from './reports.ts'

/** The other program, as the session sees it. */
interface Peer extends StreamOptions {
  /** `stdio` if the host answers permission questions, or else the MCP tool that does. */
  permissionPromptTool?: string
  /** Whether the host takes MCP servers' questions for the user. */
  elicits: boolean
  ask: Ask
  send(message: SDKMessage): void
  /** Gets every event, for logging. */
  observe(event: EngineEvent): void
  /** Called before any hook or server starts. */
  onInitialized(description: InitializationResult): void
}

const ENDED = 'The conversation has ended.'

export class HostedSession {
  /** Rejects if the session cannot start. */
  readonly opened: Promise<Operand & { feed: Feed; prompts: PromptQueue }>
  private session?: Session
  private feed?: Feed
  private prompts?: PromptQueue
  private isClosed = false
  private readonly earlyEvents: EngineEvent[] = []
  /** Settles once the latest prompt is queued. A request waits for this, but never for another request. */
  private lastPrompt: Promise<unknown>
  /** Settles once every prompt and request so far is dealt with. A prompt waits for this. */
  private allArrivals: Promise<unknown> = Promise.resolve()

  constructor(
    options: SessionOptions,
    declaration: unknown,
    private readonly peer: Peer,
  ) {
    this.opened = this.open(options, declaration)
    this.lastPrompt = this.opened.catch(() => {})
  }

  /** A message that cannot be used is answered with a failed result. */
  prompt(message: unknown): void {
    this.lastPrompt = this.allArrivals
      .then(async () => (await this.opened).prompts.admit(message))
      .catch((error) => this.feed?.answerLocally(messageOf(error), 'failed'))
    this.allArrivals = this.lastPrompt
  }

  request(request: JsonObject): Promise<unknown> {
    const reply = this.lastPrompt.then(async () => {
      const operand = await this.opened
      if (this.isClosed) throw new UserError(ENDED)
      return operate(operand, request)
    })
    this.allArrivals = Promise.allSettled([this.allArrivals, reply]).then(() => {})
    return reply
  }

  /** For when the input has ended. Resolves once all the work is done, and background commands have had their time. */
  async drain(): Promise<void> {
    await this.idle()
    await letCommandsFinish((await this.opened).session, () => this.isClosed)
    // A command that has ended meanwhile starts a turn.
    await this.idle()
  }

  /** Does not wait for a session that is still starting. That one closes as soon as it has opened. */
  async close(): Promise<void> {
    this.isClosed = true
    await this.session?.close()
  }

  private async idle(): Promise<void> {
    const { feed } = await this.opened
    let awaited: Promise<unknown>
    do {
      awaited = this.allArrivals
      await awaited
      await feed.idle()
    } while (awaited !== this.allArrivals)
  }

  private async open(base: SessionOptions, declaration: unknown): HostedSession['opened'] {
    const { peer } = this
    const startedAt = Date.now()
    const declared = readDeclaration(declaration)
    const tool = promptToolOf(peer)
    const options = await withDeclaration(tool ? withToolHidden(base, tool) : base, declared)
    const servers = new HostServers(options, declared.sdkMcpServers ?? [], peer.ask)
    const ofHost = {
      ...servers.optionsFor(servers.entries),
      hostHooks: hostHooks(declared.hooks, options, peer.ask, this.warn),
    }
    const runtime = await openRuntime({ ...options, ...ofHost }, this.host())
    peer.onInitialized(describeSession(runtime))
    const session = await this.start(runtime)
    const forwardSubagentText = declared.forwardSubagentText ?? peer.forwardSubagentText
    const feed = new Feed(session, peer.send, { ...peer, forwardSubagentText, env: options.env })
    this.feed = feed
    this.prompts = new PromptQueue(session, feed)
    for (const event of this.earlyEvents.splice(0)) feed.report(event)
    if (session.openingPrompt) {
      await feed.prepare()
      session.send({ content: session.openingPrompt })
    }
    return { session, feed, prompts: this.prompts, servers, ask: peer.ask, startedAt }
  }

  private async start(runtime: Runtime): Promise<Session> {
    if (this.isClosed) runtime.main.conversation.close()
    else this.session = await startSession(runtime)
    if (this.session && !this.isClosed) return this.session
    await this.close()
    throw new UserError(ENDED)
  }

  private emit(event: EngineEvent): void {
    this.peer.observe(event)
    this.prompts?.observe(event)
    if (this.feed) this.feed.report(event)
    else this.earlyEvents.push(event)
  }

  private readonly warn = (text: string): void => this.emit({ type: 'notice', level: 'warning', text })

  private host(): Host {
    const { peer } = this
    const askHost: Host['approve'] = async (request, signal) => {
      const asking = (): Promise<unknown> => peer.ask(approvalQuestion(request), signal)
      const reply = await (this.feed?.whileAsking(asking) ?? asking())
      return approvalIn(reply, this.warn)
    }
    const tool = promptToolOf(peer)
    const askTool = tool ? approveWithTool(tool, () => this.session) : undefined
    return {
      emit: (event) => this.emit(event),
      approve: peer.permissionPromptTool === 'stdio' ? askHost : askTool,
      elicit: peer.elicits ? (request, signal) => elicitFrom(peer.ask, request, signal) : undefined,
    }
  }
}

function promptToolOf({ permissionPromptTool }: Peer): string | undefined {
  return permissionPromptTool === 'stdio' ? undefined : permissionPromptTool
}
