// Runs the session to its end, and keeps what the action reports of it.

import type { JsonObject } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { ABORTED, type Ending, type EngineEvent, type Prompt, type SessionOptions } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import { warningOf } from '../shared/diagnostics.ts'
import { withOpeningPrompt } from '../shared/opening-prompt.ts'
import { SinglePromptStream } from '../stream-json/single-prompt.ts'
import type { Job } from './job.ts'

export interface Conversation {
  id: string
  ending: Ending
  /** As `--output-format stream-json` would print them. */
  messages: JsonObject[]
  /** The files that the agent's edit tools were used on. */
  edited: string[]
  refusedTools: string[]
}

const MAX_TITLE_CHARS = 200

export async function converse(
  job: Job,
  options: SessionOptions,
  prompt: Prompt,
  signal: AbortSignal,
): Promise<Conversation> {
  const kept: Conversation = { id: '', ending: ABORTED, messages: [], edited: [], refusedTools: [] }
  const stream = new SinglePromptStream({}, (message) => {
    kept.messages.push(message)
    if (job.inputs.show_full_output) job.runner.log(JSON.stringify(message))
  })
  const pathsByCall = new Map<string, string>()
  const emit = (event: EngineEvent): void => {
    stream.report(event)
    log(job, event)
    if (event.type === 'tool_start' && event.access.kind === 'edit') pathsByCall.set(event.call.id, event.access.path)
    const edited = event.type === 'tool_end' && !event.result.isError && pathsByCall.get(event.call.id)
    if (edited) kept.edited.push(edited)
    if (event.type === 'denied') kept.refusedTools.push(event.call.name)
    if (event.type === 'turn_end') kept.ending = event.result.ending
  }

  const session = await openSession({ ...options, oneShot: true }, { emit })
  signal.addEventListener('abort', () => void session.close())
  try {
    kept.id = session.status().conversationId
    await stream.begin(session, () => signal.aborted || session.send(withOpeningPrompt(session, prompt)))
    await session.idle()
  } finally {
    await session.close()
  }
  return kept
}

/** Tools' output is left out: the job's log may be public, and what they read may be private. */
function log({ runner }: Job, event: EngineEvent): void {
  if (event.type === 'tool_start') {
    const { name } = event.call
    runner.log(name.startsWith('mcp__') ? name : `${name} ${clip(event.title, MAX_TITLE_CHARS)}`)
  }
  if (event.type === 'denied') runner.log(`Refused: ${event.reason}`)
  if (event.type === 'retry') runner.log(warningOf(event) ?? '')
  if (event.type === 'notice') runner.annotate(event.level === 'warning' ? 'warning' : 'notice', event.text)
}
