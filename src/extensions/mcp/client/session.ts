// One session with a server, on the official client.
import { basename } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  type CallToolRequestOptions,
  type CallToolResult,
  Client,
  type ElicitRequestParams,
  type ElicitResult,
  type ReadResourceResult,
  type Tool as SdkTool,
  type Transport,
} from '@modelcontextprotocol/client'
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker'
import { NEVER_MS, within } from '../../../base/async.ts'
import { messageOf } from '../../../base/errors.ts'
import type { JsonObject } from '../../../base/schema.ts'
import { VERSION } from '../../../base/version.ts'
import type { InputBlock } from '../../../models/types.ts'
import type { ToolDefinition } from '../catalog.ts'
import { McpFailure } from '../failure.ts'
import { MESSAGE_TOO_LARGE } from '../limits.ts'
import { watchCall } from './call-watch.ts'
import { contentBlocks, type OutputDir, resourceBlocks, resultBlocks } from './content.ts'
import { diagnose } from './diagnosis.ts'
import type { Link } from './link.ts'
import { fetchCatalog } from './lists.ts'

export interface CallOptions {
  signal: AbortSignal
  outputDir?: OutputDir
  onProgress?(text: string): void
}

export interface Outcome<Result> {
  blocks: InputBlock[]
  /** As the server sent it. */
  result: Result
}

const PROBE_MS = 5000
const RELIST_WAIT_MS = 1000

export class Session {
  private readonly client: Client
  private isStarted = false
  private loss: McpFailure | undefined
  private listing: Promise<void> = Promise.resolve()
  private isRelistQueued = false

  constructor(
    readonly link: Link,
    private readonly transport: Transport,
    offersLatestRevision: boolean,
  ) {
    const onListChanged = { autoRefresh: false, debounceMs: 0, onChanged: () => this.relist() }
    this.client = new Client(
      { name: 'reins', version: VERSION },
      {
        capabilities: { roots: { listChanged: true }, elicitation: { form: { applyDefaults: true }, url: {} } },
        listChanged: { tools: onListChanged, prompts: onListChanged, resources: onListChanged },
        versionNegotiation: { mode: offersLatestRevision ? 'auto' : 'legacy', probe: { timeoutMs: PROBE_MS } },
        jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
        logger: {},
      },
    )
    this.client.setRequestHandler('roots/list', () => ({
      roots: link.services.roots().map((path) => ({ uri: pathToFileURL(path).href, name: basename(path) })),
    }))
    this.client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => this.elicit(params, mcpReq.signal))
    transport.onerror = (error) => {
      if (error instanceof McpFailure) this.lose(error)
      // Of an error in an event stream, the SDK passes on only the text.
      else if (error.message.endsWith(MESSAGE_TOO_LARGE)) this.lose(new McpFailure('lost', MESSAGE_TOO_LARGE))
    }
  }

  async start(): Promise<this> {
    this.link.atEnd(() => this.transport.close())
    try {
      await this.guard(() => this.client.connect(this.transport, { timeout: NEVER_MS }))
      this.listing = this.list()
      await this.listing
    } catch (error) {
      void this.transport.close()
      throw error
    }
    return this
  }

  async callTool(tool: ToolDefinition, input: JsonObject, options: CallOptions): Promise<Outcome<CallToolResult>> {
    const watch = watchCall(this.link, options.signal)
    const request: CallToolRequestOptions = {
      signal: watch.signal,
      timeout: NEVER_MS,
      toolDefinition: { name: tool.name, inputSchema: tool.inputSchema as SdkTool['inputSchema'] },
      onprogress: ({ message, progress, total }) => {
        watch.onProgress()
        options.onProgress?.(message ?? (total ? `${progress} of ${total}` : `${progress}`))
      },
    }
    const call = this.guard(() => this.client.callTool({ name: tool.name, arguments: input }, request))
    const result = await call.finally(watch.release)
    // A tool that adds tools announces them just before it answers.
    await within(this.listing, RELIST_WAIT_MS)
    return { blocks: resultBlocks(result, options.outputDir), result }
  }

  async readResource(uri: string, { signal, outputDir }: CallOptions): Promise<Outcome<ReadResourceResult>> {
    const result = await this.guard(() => this.client.readResource({ uri }, { signal, cacheMode: 'bypass' }))
    return { blocks: resourceBlocks(result, outputDir), result }
  }

  async getPrompt(name: string, values: Record<string, string>, signal: AbortSignal): Promise<InputBlock[]> {
    const { messages } = await this.guard(() => this.client.getPrompt({ name, arguments: values }, { signal }))
    return contentBlocks(messages.map(({ content }) => content))
  }

  /** The latest revision has no such notice: there, servers ask each time. */
  async rootsChanged(): Promise<void> {
    await this.client.sendRootsListChanged().catch(() => {})
  }

  private async list(): Promise<void> {
    const catalog = await this.guard(() => fetchCatalog(this.client, this.link))
    this.isStarted = true
    this.link.onCatalog(catalog)
  }

  /** A burst of notices costs one more listing. If that fails, the old lists stay. */
  private relist(): void {
    if (this.isRelistQueued) return
    this.isRelistQueued = true
    this.listing = this.listing
      .then(() => {
        this.isRelistQueued = false
        return this.list()
      })
      .catch((error) => {
        if (!this.isStarted || this.link.signal.aborted) return
        this.link.services.warn(`MCP server "${this.link.server.name}" keeps its old lists: ${messageOf(error)}`)
      })
  }

  private async elicit(params: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult> {
    const { name: server } = this.link.server
    const form =
      params.mode === 'url'
        ? { mode: params.mode, url: params.url, elicitationId: params.elicitationId }
        : { mode: 'form' as const, requestedSchema: params.requestedSchema }
    const { action, content } = await this.link.ask({ server, message: params.message, ...form }, signal)
    const hasContent = action === 'accept' && form.mode === 'form'
    return { action, ...(hasContent && { content: (content ?? {}) as ElicitResult['content'] }) }
  }

  /** Closing the transport fails every open request; `guard` then gives each this cause. */
  private lose(failure: McpFailure): void {
    if (this.loss) return
    this.loss = diagnose(failure, this.link, false)
    if (this.isStarted) this.link.onLost(this.loss)
    else void this.transport.close()
  }

  private async guard<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request()
    } catch (error) {
      throw this.loss ?? diagnose(error, this.link, this.transport.sessionId !== undefined)
    }
  }
}
