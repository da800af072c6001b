// Runs the session to its end, and keeps what the action reports of it.
import type { JsonObject } from '../../base/schema.ts'
import { clip } from '../../base/text.ts'
import { ABORTED, type Ending, type EngineEvent, type Prompt, type SessionOptions } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import type { Session } from '../../engine/session/session.ts'
import { initMessage, settledServers } from '../stream-json/init-message.ts'
import { messagesFor } from '../stream-json/messages.ts'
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
  const edits = new Map<string, string>()
  let session: Session | undefined
  const emit = (event: EngineEvent): void => {
    for (const message of session ? messagesFor(session, event, {}) : []) {
      kept.messages.push(message)
      if (job.inputs.show_full_output) job.runner.log(JSON.stringify(message))
    }
    log(job, event)
    if (event.type === 'tool_start' && event.access.kind === 'edit') edits.set(event.call.id, event.access.path)
    if (event.type === 'tool_end' && !event.result.isError) kept.edited.push(...[edits.get(event.call.id) ?? []].flat())
    if (event.type === 'denied') kept.refusedTools.push(event.call.name)
    if (event.type === 'turn_end') kept.ending = event.result.ending
  }

  session = await openSession({ ...options, oneShot: true }, { emit })
  signal.addEventListener('abort', () => void session.close())
  try {
    kept.id = session.status().conversationId
    const init = initMessage(session, await session.tools())
    kept.messages.push({ ...init, mcp_servers: await settledServers(session) })
    if (session.openingPrompt) session.send({ content: session.openingPrompt })
    if (!signal.aborted) session.send(prompt)
    await session.idle()
  } finally {
    await session.close()
  }
  return kept
}

/** A job's log may be public, and what tools read may not be, so their output is left out. */
function log({ runner }: Job, event: EngineEvent): void {
  if (event.type === 'tool_start') {
    const { name } = event.call
    runner.log(name.startsWith('mcp__') ? name : `${name} ${clip(event.title, MAX_TITLE_CHARS)}`)
  }
  if (event.type === 'denied') runner.log(`Refused: ${event.reason}`)
  if (event.type === 'retry') runner.log(`${event.failure.message} Retrying (${event.attempt} of ${event.maxRetries}).`)
  if (event.type === 'notice') runner.annotate(event.level === 'warning' ? 'warning' : 'notice', event.text)
}
