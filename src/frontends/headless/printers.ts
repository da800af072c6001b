// What `reins -p` writes on standard output, for each `--output-format`.
import { printable } from '../../base/text.ts'
import type { EngineEvent, TurnResult } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import { complain } from '../shared/diagnostics.ts'
import type { StreamOptions } from '../stream-json/messages.ts'
import { isFailure, resultMessage } from '../stream-json/result.ts'

export interface PrintOptions extends StreamOptions {
  outputFormat: 'text' | 'json' | 'stream-json'
  /** With `json`, every message is printed, as one list. */
  verbose?: boolean
}

export interface Printer {
  /** Any event but the end of a turn, also from before the session has opened. */
  event?(event: EngineEvent): void
  /** Calls `send` once it has noted how things stood before the first prompt. */
  begin(session: Session, send: () => void): Promise<void> | void
  end(session: Session, result: TurnResult): void
}

export async function printerFor(options: PrintOptions): Promise<Printer> {
  const begin: Printer['begin'] = (_, send) => send()
  if (options.outputFormat === 'text') return { begin, end: (_, result) => printText(result) }
  if (options.outputFormat === 'stream-json') return messagePrinter(options, printJson)
  if (!options.verbose) return { begin, end: (session, result) => printJson(resultMessage(session, result)) }
  const messages: object[] = []
  const collector = await messagePrinter(options, (message) => messages.push(message))
  return {
    ...collector,
    end(session, result) {
      collector.end(session, result)
      printJson(messages)
    },
  }
}

export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`)
}

async function messagePrinter(options: StreamOptions, write: (message: object) => void): Promise<Printer> {
  const { initMessage, settledServers } = await import('../stream-json/init-message.ts')
  const { messagesFor } = await import('../stream-json/messages.ts')
  const writeEvent = (session: Session, event: EngineEvent): void => {
    for (const message of messagesFor(session, event, options)) write(message)
  }
  const held: EngineEvent[] = []
  let announced: Session | undefined
  return {
    event: (event) => (announced ? writeEvent(announced, event) : held.push(event)),
    async begin(session, send) {
      for (const event of held.splice(0)) writeEvent(session, event)
      const init = initMessage(session, await session.tools())
      send()
      // Scripts check the servers' states in this line. It waits for those still starting; the model does not.
      write({ ...init, mcp_servers: await settledServers(session) })
      for (const event of held.splice(0)) writeEvent(session, event)
      announced = session
    },
    end: (session, result) => writeEvent(session, { type: 'turn_end', result }),
  }
}

function printText({ ending, denials }: TurnResult): void {
  const refused = [...new Set(denials.map(({ name }) => name))]
  if (refused.length > 0) complain(`Refused: ${refused.join(', ')}. --allowedTools grants tools; --debug shows why.`)
  // Advice on signing in is no answer.
  if (ending.reason === 'api_error' && ending.failure.kind === 'authentication_failed') {
    complain(ending.text)
    return
  }
  // A failure takes the answer's place, and is repeated for someone who has sent that to a file.
  if (isFailure(ending) && !process.stdout.isTTY) complain(ending.text)
  const text = ending.text.split('\r\n').map(printable).join('\r\n')
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`)
}
