// The scripted model of one sample. It notes when each request arrived, and how long the agent took to send it.
import { randomInt } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Json } from '../test/support/json-lines.ts'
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
  isComplete(): boolean
  lastRequest(): string
  close(): void
}

const TITLE = say('A title')
const STALL_MS = 60_000
/** A slow agent is let off the rest of a long series. That flatters it, since later calls cost more. */
const ENOUGH = { ms: 30_000, steps: 100 }
/** About two tokens. */
const PIECE = /.{1,9}/gs

export async function serve(steps: Step[], { delays, aside }: Manner = {}): Promise<Model> {
  const exchanges: Exchange[] = []
  const problems: string[] = []
  const lastWord = `Finished${randomInt(100_000, 1_000_000)}`
  const script = [...steps, say(lastWord)]
  const progress = watchProgress()
  // Only the latest is kept, since a thousand growing requests would burden the machine being measured.
  let latest: ModelRequest | undefined
  let answered = 0
  const server = await startModelServer({
    next(request) {
      const elapsed = request.time - (exchanges[0]?.asked ?? request.time)
      if (exchanges.length >= ENOUGH.steps && elapsed > ENOUGH.ms)
        script.splice(exchanges.length, script.length - exchanges.length - 1)
      const step = script[exchanges.length]
      // Agents also ask for titles, without tools, and for suggestions once the task is over.
      if (!request.body.tools?.length || !step) return TITLE
      const other = aside?.(request)
      if (other) return other
      latest = request
      exchanges.push({ asked: request.time, waited: request.time - answered, delayed: 0, bytes: request.bytes })
      if (exchanges.length === script.length) progress.finish()
      else progress.advance()
      answered = performance.now()
      return { ...step }
    },
    onReply(reply, step) {
      const exchange = exchanges.at(-1)
      if (!delays || !latest || !exchange || step === TITLE) return
      const frames = [...latest.format.stream(reply, latest.body)].flatMap(inPieces)
      const began = performance.now()
      const pause = pacer(frames, delays)
      step.frames = frames
      step.beforeFrame = async (frame) => {
        await pause(frame)
        answered = performance.now()
        exchange.delayed = answered - began
      }
    },
    onProblem: (problem) => problems.push(problem),
  })
  return {
    ...{ url: server.url, lastWord, lastAsked: progress.complete, exchanges, problems },
    isComplete: () => exchanges.length === script.length,
    lastRequest: () => JSON.stringify(latest?.body),
    close() {
      progress.stop()
      server.close()
    },
  }
}

/** Cuts a frame of text or of a call's arguments into several, in Anthropic's format or that of the Responses API. */
function inPieces(frame: Json): Json[] {
  const { delta } = frame
  if (typeof delta === 'string') return (delta.match(PIECE) ?? []).map((piece) => ({ ...frame, delta: piece }))
  const field = ['text', 'partial_json'].find((name) => delta?.[name])
  return field
    ? delta[field].match(PIECE).map((piece: string) => ({ ...frame, delta: { ...delta, [field]: piece } }))
    : [frame]
}

/** The pieces come at even intervals, and the closing frames together with the last. */
function pacer(frames: Json[], { firstToken, streaming }: Delays): (frame: Json) => Promise<void> {
  const isPiece = ({ type }: Json): boolean => type.endsWith('delta') && type !== 'message_delta'
  const interval = streaming / frames.filter(isPiece).length
  let due = performance.now() + firstToken
  return async (frame) => {
    if (isPiece(frame)) due += interval
    if (due > performance.now()) await sleep(Math.ceil(due - performance.now()))
  }
}

function watchProgress() {
  let timer: NodeJS.Timeout
  let finish = (): void => {}
  const complete = new Promise<void>((resolve, reject) => {
    finish = resolve
    timer = setTimeout(() => reject(new Error(`no request for ${STALL_MS / 1000} s`)), STALL_MS)
  })
  // An interface that waits for the agent to exit has no need of it.
  complete.catch(() => {})
  return { complete, finish, advance: () => timer.refresh(), stop: () => clearTimeout(timer) }
}
