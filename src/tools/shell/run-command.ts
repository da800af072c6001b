// The Bash tool: starts a shell, then waits for it or hands it over as a background task.
import { existsSync } from 'node:fs'
import { StringDecoder } from 'node:string_decoder'
import { type Env, isOn, positiveInteger } from '../../base/env.ts'
import type { Access } from '../../permissions/types.ts'
import type { BashInput } from '../bash.ts'
import type { TaskEnding, Tasks } from '../tasks.ts'
import type { ToolContext, ToolResult } from '../types.ts'
import { Output } from './output.ts'
import { resultOf } from './result.ts'
import { fileForCall, scriptFor } from './script.ts'
import { type Exit, type Shell, startShell } from './shell.ts'

export interface Job {
  input: BashInput
  shell: Shell
  output: Output
  /** Why we ended it, if we did. */
  stopped?: string
  onOutput?(text: string): void
}

const MINUTE = 60_000
const DEFAULT_BACKGROUND_MS = 30 * MINUTE
const MAX_BACKGROUND_MS = 120 * MINUTE
const MAX_TIMER_MS = 2 ** 31 - 1
const MAX_PRINTED_GB = 5
/** Killed on a time-out instead of backgrounded: `sleep` has no result, and git would keep its locks. */
const NOT_WORTH_FINISHING = /^\s*sleep\b|\bgit\b/

export async function runCommand(input: BashInput, access: Access, context: ToolContext): Promise<ToolResult> {
  const { env, signal, workspace } = context
  if (!existsSync(workspace.cwd)) {
    const lost = workspace.cwd
    workspace.cwd = workspace.root
    // The command was written, and approved, for that folder.
    throw new Error(`The working directory ${lost} no longer exists, so nothing ran. It is now ${workspace.root}.`)
  }
  const job = await startJob(input, access, context)
  const mayBackground = !isOn(env, 'CLAUDE_CODE_DISABLE_BACKGROUND_TASKS')
  if (input.run_in_background && mayBackground && !signal.aborted) return sendToBackground(job, context)

  const timeoutMs = timeoutOf(input, env)
  const exit = await waitForExit(
    timeoutMs,
    job.shell.exited,
    signal,
    mayBackground ? context.tasks.detachers : undefined,
  )
  if (exit === 'detached') return sendToBackground(job, context)
  if (exit) return resultOf(job, exit, context)
  if (!signal.aborted && mayBackground && !NOT_WORTH_FINISHING.test(input.command)) {
    return sendToBackground(job, context, timeoutMs)
  }
  stop(job, signal.aborted ? 'The command was interrupted.' : `The command timed out after ${timeoutMs} ms.`)
  return resultOf(job, await job.shell.exited, context)
}

async function startJob(input: BashInput, access: Access, context: ToolContext): Promise<Job> {
  const output = new Output(() => fileForCall(context, 'txt'))
  const decoder = context.onOutput && new StringDecoder()
  const onData = (chunk: Buffer): void => {
    output.add(chunk)
    if (decoder) job.onOutput?.(decoder.write(chunk))
    if (output.size > MAX_PRINTED_GB * 1e9) stop(job, `The command was stopped for printing over ${MAX_PRINTED_GB} GB.`)
  }
  const shell = await startConfined(input.command, access, onData, context)
  const job: Job = { input, shell, output, onOutput: context.onOutput }
  return job
}

async function startConfined(
  command: string,
  access: Access,
  onData: (chunk: Buffer) => void,
  context: ToolContext,
): Promise<Shell> {
  const { text, reportsFolder } = await scriptFor(command, context)
  let end = (): void => {}
  const ended = new Promise<void>((resolve) => {
    end = () => resolve()
  })
  try {
    const script = { text: await context.confine(text, access, ended), reportsFolder }
    context.signal.throwIfAborted()
    const shell = await startShell(script, { cwd: context.workspace.cwd, env: context.env, onData })
    shell.exited.then(({ leftovers }) => {
      if (leftovers) context.tasks.noteLeftovers(leftovers)
      end()
    }, end)
    return shell
  } catch (error) {
    end()
    throw error
  }
}

function stop(job: Job, reason: string): void {
  if (job.stopped) return
  job.stopped = reason
  job.shell.stop()
}

function timeoutOf({ timeout = 0 }: BashInput, env: Env): number {
  const usual = positiveInteger(env, 'BASH_DEFAULT_TIMEOUT_MS') ?? 2 * MINUTE
  const most = Math.max(usual, positiveInteger(env, 'BASH_MAX_TIMEOUT_MS') ?? 10 * MINUTE)
  return Math.min(timeout > 0 ? timeout : usual, most, MAX_TIMER_MS)
}

/** Resolves to `undefined` if the time runs out or the signal fires first. */
function waitForExit(
  ms: number,
  exited: Promise<Exit>,
  signal: AbortSignal,
  detachers?: Tasks['detachers'],
): Promise<Exit | 'detached' | undefined> {
  let release = (): void => {}
  return new Promise<Exit | 'detached' | undefined>((resolve, reject) => {
    const giveUp = (): void => resolve(undefined)
    const detach = (): void => resolve('detached')
    const timer = setTimeout(giveUp, signal.aborted ? 0 : ms)
    signal.addEventListener('abort', giveUp)
    detachers?.add(detach)
    exited.then(resolve, reject)
    release = () => {
      clearTimeout(timer)
      signal.removeEventListener('abort', giveUp)
      detachers?.delete(detach)
    }
  }).finally(() => release())
}

function sendToBackground(job: Job, { tasks, callId }: ToolContext, timedOutAfterMs?: number): ToolResult {
  const { input, output } = job
  job.onOutput = undefined
  output.save()
  const asked = timedOutAfterMs === undefined ? (input.timeout ?? 0) : 0
  const { id } = tasks.start({
    type: 'local_bash',
    description: input.description || input.command,
    callId,
    outputFile: output.path,
    ending: endingOf(job, Math.min(asked > 0 ? asked : DEFAULT_BACKGROUND_MS, MAX_BACKGROUND_MS)),
    stop: () => stop(job, 'The command was stopped.'),
  })
  const cause = timedOutAfterMs ? `The command timed out after ${timedOutAfterMs} ms and goes on` : 'The command runs'
  return {
    content: `${cause} in the background with ID: ${id}. You will be told when it ends. ${output.whereabouts()}`,
    details: {
      stdout: '',
      stderr: '',
      interrupted: false,
      isImage: false,
      backgroundTaskId: id,
      backgroundOutputPath: output.path,
      timedOutAfterMs,
    },
  }
}

async function endingOf(job: Job, timeoutMs: number): Promise<TaskEnding> {
  const timer = setTimeout(stop, timeoutMs, job, `The command timed out after ${timeoutMs} ms.`)
  try {
    const { code } = await job.shell.exited
    const verdict = job.stopped ?? `The command ended with exit code ${code}.`
    return {
      status: code === 0 && !job.stopped ? 'completed' : 'failed',
      summary: `${verdict} ${job.output.whereabouts()}`,
    }
  } finally {
    clearTimeout(timer)
    job.output.close()
  }
}
