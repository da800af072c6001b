// What `reins -p` writes on standard output, for each `--output-format`.
import type { EngineEvent, TurnResult } from '../../engine/events.ts'
import type { Session } from '../../engine/session/session.ts'
import type { StreamOptions } from '../stream-json/messages.ts'
import { resultMessage } from '../stream-json/result.ts'
import { printAnswer, reportRefusal } from './text.ts'

export interface PrintOptions extends StreamOptions {
  outputFormat: 'text' | 'json' | 'stream-json'
  /** With `json`, every message is printed, as one list. */
  verbose?: boolean
}

interface Printer {
  /** Gets every event except `turn_end`, starting before the session has opened. */
  event?(event: EngineEvent): void
  /** Must call `send`, which sends the prompt. */
  begin(session: Session, send: () => void): Promise<void> | void
  end(session: Session, result: TurnResult): void
}

export async function printerFor(options: PrintOptions): Promise<Printer> {
  const begin: Printer['begin'] = (_, send) => send()
  if (options.outputFormat === 'text') return { begin, event: reportRefusal, end: (_, result) => printAnswer(result) }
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
  const { SinglePromptStream } = await import('../stream-json/single-prompt.ts')
  const stream = new SinglePromptStream(options, write)
  return {
    event: (event) => stream.report(event),
    begin: (session, send) => stream.begin(session, send),
    end: (_, result) => stream.report({ type: 'turn_end', result }),
  }
}
