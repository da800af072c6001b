// Plays a script through the model server, and keeps what was asked and answered.
import { type Block, blocksOf, type Content, textOf } from './content.ts'
import { type ModelHandlers, type ModelRequest, type ModelServer, startModelServer } from './server.ts'
import { type Script, type Step, say } from './steps.ts'

export interface ScriptOptions extends Pick<ModelHandlers, 'onOther'> {
  /** A request whose system prompt or first user message contains a key is answered from that key's script. */
  routes?: Record<string, Script>
  /** Answers every request past the end of a script. */
  fallback?: Step | ((request: SeenRequest) => Step)
}

export interface SeenRequest extends ModelRequest {
  /** The system prompt, all messages and the tools' descriptions. */
  text: string
  /** The names of the tools offered, apart from deferred ones. */
  tools: string[]
}

export type ToolResult = { text: string; error: boolean; content: Content }

export class ScriptedModel {
  /** The requests of each route, and under `main` the rest. */
  readonly seen: Record<string, SeenRequest[]> = {}
  readonly requests: SeenRequest[] = []
  /** The blocks of each answer, with the ids and signatures that the server gave them. */
  readonly sent: Block[][] = []
  readonly #calls: { id: string; delivered: boolean }[] = []
  readonly #results = new Map<string, ToolResult>()
  readonly #problems: string[] = []
  #server!: ModelServer

  static async start(script: Script, { routes = {}, fallback, onOther }: ScriptOptions = {}): Promise<ScriptedModel> {
    const model = new ScriptedModel()
    const queues = new Map(Object.entries({ ...routes, main: script }).map(([name, steps]) => [name, steps.flat()]))
    for (const [name, queue] of queues) {
      model.seen[name] = name === 'main' ? model.requests : []
      if (!fallback) queue.push(say('done'))
    }
    model.#server = await startModelServer({
      next(incoming) {
        const { route, request } = model.#record(incoming, Object.keys(routes))
        const entry = queues.get(route)?.shift() ?? fallback
        if (!entry) throw new Error(`Unscripted request in "${route}", ending: ${lastMessage(request)}`)
        return typeof entry === 'function' ? entry(request) : entry
      },
      onReply({ blocks }, { broken }) {
        model.sent.push(blocks)
        for (const { type, id } of blocks) if (type === 'tool_use') model.#calls.push({ id, delivered: !broken })
      },
      onProblem: (problem) => model.#problems.push(problem),
      onOther,
    })
    return model
  }

  get url(): string {
    return this.#server.url
  }

  get env(): Record<string, string> {
    return { ANTHROPIC_BASE_URL: this.url, ANTHROPIC_API_KEY: 'test-key' }
  }

  /** The text of the main conversation's first request. */
  get first(): string {
    return this.requests[0]?.text ?? ''
  }

  /** The text of the main conversation's latest request. */
  get last(): string {
    return this.requests.at(-1)?.text ?? ''
  }

  /** What the model was told about each of its calls, in order. A call in a broken stream counts only if answered. */
  get results(): (ToolResult | undefined)[] {
    const counted = this.#calls.filter(({ id, delivered }) => delivered || this.#results.has(id))
    return counted.map(({ id }) => this.#results.get(id))
  }

  /** Throws, once, if a request was malformed or unscripted. */
  verify(): void {
    const [problem] = this.#problems.splice(0)
    if (problem) throw new Error(problem)
  }

  close(): void {
    this.#server.close()
  }

  #record(incoming: ModelRequest, markers: string[]): { route: string; request: SeenRequest } {
    const { system, messages, tools } = incoming.format.read(incoming.body)
    const opening = system + textOf(messages.find(({ role }) => role === 'user')?.content)
    const route = markers.find((marker) => opening.includes(marker)) ?? 'main'
    const texts = [system, ...messages.map(({ content }) => textOf(content)), ...tools.map((t) => t.description)]
    const offered = tools.filter((tool) => !tool.defer_loading).map((tool) => tool.name)
    const request = { ...incoming, text: texts.join('\n'), tools: offered }
    this.seen[route]?.push(request)
    for (const { type, tool_use_id, content, is_error } of messages.flatMap((message) => blocksOf(message.content)))
      if (type === 'tool_result')
        this.#results.set(tool_use_id, { text: textOf(content), error: is_error === true, content })
    return { route, request }
  }
}

const lastMessage = ({ format, body }: ModelRequest): string =>
  JSON.stringify(textOf(format.read(body).messages.at(-1)?.content).slice(-300))
