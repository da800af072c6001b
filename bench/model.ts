// The scripted model of one sample. It notes when each request arrived, and how long the agent took to send it.
import { randomInt } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { type ModelRequest, startModelServer } from '../test/support/model/server.ts'
import { type Step, say } from '../test/support/model/steps.ts'

/** Milliseconds until an answer begins, and from then until it is whole. */
export type Delays = { firstToken: number; streaming: number }
type Exchange = { asked: number; waited: number; delayed: number; bytes: number }
type Manner = { delays?: Delays; aside?(request: ModelRequest): Step | undefined }

export interface Model {
  url: string
  /** The last answer. No earlier sample has left it in a resumed conversation. */
  lastWord: string
  /** Settles when the last answer is due. Rejects if the agent stops asking before that. */
  lastAsked: Promise<void>
  exchanges: Exchange[]
  problems: string[]
  lastRequest(): string
  close(): void
}

const STALL_MS = 60_000

export async function serve(steps: Step[], { delays, aside }: Manner = {}): Promise<Model> {
  const exchanges: Exchange[] = []
  const problems: string[] = []
  const lastWord = `Finished${randomInt(100_000, 1_000_000)}`
  const script = [...steps, say(lastWord)]
  const progress = watchProgress(script.length)
  // Only the latest is kept, since a thousand growing requests would burden the machine being measured.
  let latest: unknown
  let answered = 0
  const server = await startModelServer({
    next(request) {
      const step = script[exchanges.length]
      // Agents also ask for titles, without tools, and for suggestions once the task is over.
      if (!request.body.tools?.length || !step) return say('A title')
      const other = aside?.(request)
      if (other) return other
      latest = request.body
      const exchange = { asked: request.time, waited: request.time - answered, delayed: 0, bytes: request.bytes }
      exchanges.push(exchange)
      progress.advance()
      answered = performance.now()
      if (!delays) return step
      return slowed(step, delays, (ms) => {
        exchange.delayed += ms
        answered = performance.now()
      })
    },
    onProblem: (problem) => problems.push(problem),
  })
  return {
    ...{ url: server.url, lastWord, lastAsked: progress.complete, exchanges, problems },
    lastRequest: () => JSON.stringify(latest),
    close() {
      progress.stop()
      server.close()
    },
  }
}

/** The answer opens after one delay, and its content and end arrive after the other. */
function slowed(step: Step, { firstToken, streaming }: Delays, onDelayed: (ms: number) => void): Step {
  const pauses = [firstToken, streaming]
  return {
    ...step,
    async beforeFrame({ type }) {
      if (pauses.length === 0 || (pauses.length === 1 && !type?.endsWith('delta'))) return
      const began = performance.now()
      await sleep(pauses.shift())
      onDelayed(performance.now() - began)
    },
  }
}

function watchProgress(total: number) {
  let count = 0
  let timer: NodeJS.Timeout
  let finish = (): void => {}
  const complete = new Promise<void>((resolve, reject) => {
    finish = resolve
    timer = setTimeout(() => reject(new Error(`stalled after ${count} of ${total} requests`)), STALL_MS)
  })
  // An interface that waits for the agent to exit has no need of it.
  complete.catch(() => {})
  return { complete, advance: () => (++count === total ? finish() : timer.refresh()), stop: () => clearTimeout(timer) }
}
