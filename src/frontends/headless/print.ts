// `reins -p`: one prompt in, one answer out.
import { UserError } from '../../base/errors.ts'
import type { JsonObject } from '../../base/schema.ts'
import { printable } from '../../base/text.ts'
import type { EngineEvent, Host, Prompt, SessionOptions, TurnResult } from '../../engine/events.ts'
import { openSession } from '../../engine/open.ts'
import type { Session } from '../../engine/session.ts'
import { textBlock } from '../../models/blocks.ts'
import { complain, type DebugOptions, logForDebugging, reportOnStderr } from './diagnostics.ts'
import type { StreamOptions } from './messages.ts'
import { readPipedInput } from './piped-input.ts'
import { isFailure, resultMessage } from './result.ts'
import { closeOnSignals } from './signals.ts'

export interface HeadlessOptions extends StreamOptions, DebugOptions {
  outputFormat: 'text' | 'json' | 'stream-json'
  /** The MCP tool that answers permission questions, or `stdio` for the host. */
  permissionPromptTool?: string
  /** Fires the opening hooks and ends. */
  initOnly?: boolean
}

const INTERRUPTED_EXIT_CODE = 130

export async function runPrint(
  argument: string | undefined,
  options: SessionOptions,
  output: HeadlessOptions,
): Promise<number> {
  const prompt = output.initOnly ? undefined : promptFrom(argument, await readPipedInput(Boolean(argument)))
  const stream = output.outputFormat === 'stream-json' ? await import('./messages.ts') : undefined
  let session: Session | undefined
  let last: TurnResult | undefined
  const early: EngineEvent[] = []
  const { isEnding } = closeOnSignals(() => session, ['SIGTERM', 'SIGHUP'])
  process.on('SIGINT', () => (session?.isBusy ? session.interrupt() : process.exit(INTERRUPTED_EXIT_CODE)))

  let held: (JsonObject | undefined)[] | undefined
  const writeEvent = (event: EngineEvent): void => {
    if (!session) early.push(event)
    else if (held) held.push(stream?.messageFor(session, event, output))
    else if (!isEnding()) writeJson(stream?.messageFor(session, event, output))
  }
  const host: Host = {
    emit(event) {
      reportOnStderr(event)
      logForDebugging(event, output)
      if (event.type === 'turn_end') last = event.result
      // The result is written last, after whatever closing the session has to say.
      else if (stream) writeEvent(event)
    },
  }
  if (output.permissionPromptTool) {
    host.approve = (await import('./prompt-tool.ts')).approveWithTool(output.permissionPromptTool, () => session)
  }

  session = await openSession({ ...options, oneShot: true }, host)
  try {
    if (output.initOnly) return 0
    const prompts = promptsFor(session, prompt)
    for (const event of early) writeEvent(event)
    const init = await stream?.initMessage(session)
    held = []
    for (const each of prompts) session.send(each)
    // Scripts check the servers' states in this line. It waits for those still starting; the model does not.
    if (stream) writeJson({ ...init, mcp_servers: await stream.settledServers(session) })
    for (const message of held) writeJson(message)
    held = undefined
    await session.idle()
  } finally {
    await session.close()
  }
  // A signal's handler is about to exit with its own code.
  if (isEnding() || !last) return new Promise(() => {})
  writeResult(session, last, output)
  return last.ending.reason === 'aborted' ? INTERRUPTED_EXIT_CODE : Number(isFailure(last.ending))
}

/** Piped text is data: a slash or an `@` in a log is not the user's word, unless it is the whole prompt. */
function promptFrom(argument: string | undefined, piped: string): Prompt | undefined {
  const hasPiped = piped.trim() !== ''
  if (argument?.trim()) return { content: argument, attachments: hasPiped ? [textBlock(piped)] : [] }
  return hasPiped ? { content: piped } : undefined
}

function promptsFor({ openingPrompt, runtime }: Session, prompt: Prompt | undefined): (Prompt | undefined)[] {
  const prompts = [...(openingPrompt ? [{ content: openingPrompt }] : []), ...(prompt ? [prompt] : [])]
  if (prompts.length > 0) return prompts
  if (runtime.main.history.deferred) return [undefined]
  throw new UserError('Input must be provided either through stdin or as a prompt argument when using --print')
}

function writeResult(session: Session, result: TurnResult, { outputFormat }: HeadlessOptions): void {
  const { ending, denials } = result
  if (outputFormat !== 'text') {
    writeJson(resultMessage(session, result))
    return
  }
  if (denials.length > 0)
    complain(
      `Refused: ${[...new Set(denials.map(({ name }) => name))].join(', ')}. --allowedTools grants tools; --debug shows why.`,
    )
  if (isFailure(ending)) complain(ending.text)
  else process.stdout.write(`${printable(ending.text)}\n`)
}

function writeJson(message: JsonObject | undefined): void {
  if (message) process.stdout.write(`${JSON.stringify(message)}\n`)
}
