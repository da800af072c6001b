// What a scripted model can answer. Steps are plain values: spread one to vary it, as in
// `{ ...say('half'), stopReason: 'max_tokens', usage: { input_tokens: 50_000 } }`.
import type { Block } from './content.ts'
import type { SeenRequest } from './scripted.ts'

export interface Step {
  /** Anthropic content blocks of any type. The server adds tool call ids and thinking signatures. */
  blocks: Block[]
  /** In Anthropic's words; translated for the other formats. By default it follows from the blocks. */
  stopReason?: string
  stopDetails?: object
  /** Anthropic's fields. By default 100 tokens in and 10 out. */
  usage?: Record<string, unknown>
  status?: number
  headers?: Record<string, string>
  /** Sent instead of a stream: text as it is, anything else as JSON. */
  body?: unknown
  /** Sent instead of the blocks: text and bytes as they are, objects as server-sent events. */
  frames?: (string | Uint8Array | object)[]
  /** Milliseconds between frames. */
  pace?: number
  /** Awaited before each frame goes out. */
  beforeFrame?(frame: { type?: string }): unknown
  /** Breaks the stream after this many frames (counted from the end if negative). */
  broken?: { after: number; how: 'cut' | 'stall' | 'overloaded' }
}

type Entry = Step | ((request: SeenRequest) => Step | Promise<Step>)
export type Script = (Entry | Entry[])[]

export const say = (text: string): Step => ({ blocks: [{ type: 'text', text }] })
/** A string as `input` is sent as the arguments' JSON text, so it may be broken. */
export const call = (name: string, input: object | string = {}): Step => ({
  blocks: [{ type: 'tool_use', name, input }],
})
export const calls = (...pairs: [name: string, input: object | string][]): Step =>
  together(...pairs.map((pair) => call(...pair)))
export const think = (thinking: string): Step => ({ blocks: [{ type: 'thinking', thinking }] })
/** One answer with the blocks of all these steps: `together(think('hmm'), read('a'), read('b'))`. */
export const together = (...steps: Step[]): Step => ({ blocks: steps.flatMap((step) => step.blocks) })

export const bash = (command: string, extra?: object) => call('Bash', { command, ...extra })
export const read = (file_path: string, extra?: object) => call('Read', { file_path, ...extra })
export const write = (file_path: string, content = 'x') => call('Write', { file_path, content })
export const edit = (file_path: string, old_string: string, new_string: string, extra?: object) =>
  call('Edit', { file_path, old_string, new_string, ...extra })
export const agent = (subagent_type: string, prompt: string, extra?: object) =>
  call('Agent', { subagent_type, prompt, description: 'delegated work', run_in_background: false, ...extra })

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  504: 'timeout_error',
  529: 'overloaded_error',
}

/** An HTTP error. Unless `headers` is given, it asks for a retry without delay. */
export function httpError(
  status: number,
  { message = 'scripted fault', ...rest }: Pick<Step, 'headers' | 'body'> & { message?: string } = {},
): Step {
  const body = { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }
  return { blocks: [], status, headers: { 'retry-after': '0' }, body, ...rest }
}

export const tooLong = () => httpError(400, { message: 'prompt is too long: 210000 tokens > 200000 maximum' })
export const raw = (...frames: NonNullable<Step['frames']>): Step => ({ blocks: [], frames })
/** The connection drops. With 0 frames, before the response's headers. */
export const cut = (step: Step, frames = 3): Step => ({ ...step, broken: { after: frames, how: 'cut' } })
/** The connection stays open and silent. With 0 frames, before the response's headers. */
export const stall = (step: Step, frames = 3): Step => ({ ...step, broken: { after: frames, how: 'stall' } })
/** An error event arrives under HTTP 200. */
const overloaded = (step: Step, frames = 1): Step => ({ ...step, broken: { after: frames, how: 'overloaded' } })

const FAULTS = { cut, stall, overloaded, 'too-long': tooLong }

/** Each fault in turn (an HTTP status, or a name), and then the step. */
export const after = (faults: (number | keyof typeof FAULTS)[], step: Step): Step[] => [
  ...faults.map((fault) => (typeof fault === 'number' ? httpError(fault) : FAULTS[fault](step))),
  step,
]
