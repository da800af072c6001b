// `reins -p`: one prompt in, one answer out.
import { UserError } from '../../base/errors.ts'
import { type Host, isFailure, type Prompt, type SessionOptions, type TurnResult } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import type { Session } from '../../engine/session/session.ts'
import { textBlock } from '../../models/blocks.ts'
import { letCommandsFinish } from '../shared/background.ts'
import { type DebugOptions, logForDebugging } from '../shared/debug-log.ts'
import { reportOnStderr } from '../shared/diagnostics.ts'
import { withOpeningPrompt } from '../shared/opening-prompt.ts'
import { closeOnSignals, exitBySignal } from '../shared/signals.ts'
import { failedResume } from '../stream-json/result.ts'
import { readPipedInput } from './piped-input.ts'
import { type PrintOptions, printerFor, printJson } from './printers.ts'

export interface HeadlessOptions extends PrintOptions, DebugOptions {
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
  const printer = await printerFor(output)
  let session: Session | undefined
  let result: TurnResult | undefined
  let isInterrupted = false
  const { isEnding } = closeOnSignals(() => session, ['SIGTERM', 'SIGHUP'])
  process.on('SIGINT', () => {
    if (isInterrupted || !session) process.exit(INTERRUPTED_EXIT_CODE)
    isInterrupted = true
    session.interrupt()
  })

  const host: Host = {
    emit(event) {
      reportOnStderr(event)
      logForDebugging(event, output)
      // The result is printed last, after whatever closing the session has to say.
      if (event.type === 'turn_end') result = event.result
      else if (!isEnding()) printer.event?.(event)
    },
  }
  const opened = await open(options, host, output)
  session = opened
  try {
    if (output.initOnly) return 0
    const first = withOpeningPrompt(opened, prompt)
    requirePrompt(opened, first)
    await printer.begin(opened, () => opened.send(first))
    await opened.idle()
    await letCommandsFinish(opened, () => isInterrupted)
  } finally {
    await opened.close()
  }
  if (isEnding() || !result) return exitBySignal()
  printer.end(opened, result)
  return isInterrupted ? INTERRUPTED_EXIT_CODE : Number(isFailure(result.ending))
}

async function open(given: SessionOptions, host: Host, output: HeadlessOptions): Promise<Session> {
  const { permissionPromptTool: tool, outputFormat } = output
  let options: SessionOptions = { ...given, oneShot: true }
  let session: Session | undefined
  if (tool) {
    const { approveWithTool, withToolHidden } = await import('../hosted/prompt-tool.ts')
    options = withToolHidden(options, tool)
    host.approve = approveWithTool(tool, () => session)
  }
  try {
    session = await openSession(options, host)
    return session
  } catch (error) {
    if (options.resume && outputFormat === 'stream-json') printJson(failedResume(options.resume, error))
    throw error
  }
}

/** Piped text is attached as data, so that no `/command` or `@path` in a log expands. Alone, it is the prompt. */
function promptFrom(argument: string | undefined, piped: string): Prompt | undefined {
  const hasPiped = piped.trim() !== ''
  if (argument?.trim()) return { content: argument, attachments: hasPiped ? [textBlock(piped)] : [] }
  return hasPiped ? { content: piped } : undefined
}

/** Without a prompt, a resumed conversation can still go on with a call that a hook has deferred. */
function requirePrompt({ runtime }: Session, prompt: Prompt | undefined): void {
  if (prompt || runtime.main.history.deferred) return
  throw new UserError(
    'Input must be provided either through stdin or as a prompt argument when using --print. Put the prompt first: a flag such as --allowedTools takes every word after it.',
  )
}
