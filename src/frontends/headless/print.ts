// `reins -p`: one prompt in, one answer out.
import { UserError } from '../../base/errors.ts'
import type { Host, Prompt, SessionOptions, TurnResult } from '../../engine/events.ts'
import { openSession } from '../../engine/session/open.ts'
import type { Session } from '../../engine/session/session.ts'
import { blocksOf } from '../../engine/turn/prompt.ts'
import { textBlock } from '../../models/blocks.ts'
import { letCommandsFinish } from '../shared/background.ts'
import { type DebugOptions, logForDebugging, reportOnStderr } from '../shared/diagnostics.ts'
import { closeOnSignals } from '../shared/signals.ts'
import { failedResume, isFailure } from '../stream-json/result.ts'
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
  if (output.permissionPromptTool) {
    host.approve = (await import('../shared/prompt-tool.ts')).approveWithTool(
      output.permissionPromptTool,
      () => session,
    )
  }

  const opened = await openSession({ ...options, oneShot: true }, host).catch((error) => {
    if (options.resume && output.outputFormat === 'stream-json') printJson(failedResume(options.resume, error))
    throw error
  })
  session = opened
  try {
    if (output.initOnly) return 0
    const first = firstPrompt(opened, prompt)
    await printer.begin(opened, () => opened.send(first))
    await opened.idle()
    await letCommandsFinish(opened, () => isInterrupted)
  } finally {
    await opened.close()
  }
  // A signal's handler is about to exit with its own code.
  if (isEnding() || !result) return new Promise(() => {})
  printer.end(opened, result)
  return isInterrupted ? INTERRUPTED_EXIT_CODE : Number(isFailure(result.ending))
}

/** Piped text is data: a slash or an `@` in a log is not the user's word, unless it is the whole prompt. */
function promptFrom(argument: string | undefined, piped: string): Prompt | undefined {
  const hasPiped = piped.trim() !== ''
  if (argument?.trim()) return { content: argument, attachments: hasPiped ? [textBlock(piped)] : [] }
  return hasPiped ? { content: piped } : undefined
}

/** `undefined` goes on with a call that a hook had deferred. */
function firstPrompt({ openingPrompt, runtime }: Session, prompt: Prompt | undefined): Prompt | undefined {
  if (openingPrompt) {
    const asked = prompt ? [...blocksOf(prompt), ...(prompt.attachments ?? [])] : []
    return { content: openingPrompt, attachments: asked }
  }
  if (prompt || runtime.main.history.deferred) return prompt
  throw new UserError(
    'Input must be provided either through stdin or as a prompt argument when using --print. Put the prompt first: a flag such as --allowedTools takes every word after it.',
  )
}
