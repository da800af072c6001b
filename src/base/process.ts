// Every child process starts here, in a process group of its own, so that its whole tree can be ended.
import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process'
import type { Readable } from 'node:stream'
import type { Env } from './env.ts'

export interface RunOptions {
  cwd: string
  env: Env
  input?: string | Buffer
  timeoutMs?: number
  signal?: AbortSignal
  /** Kept of each stream; the rest is read and dropped. */
  maxBytes?: number
  /** Ends the program, as if aborted, once its stdout has passed `maxBytes`. */
  endsWhenFull?: boolean
}

export interface RunResult {
  ending: 'exited' | 'timeout' | 'aborted' | 'unstartable'
  /** As a shell reports it: 127 for a program that cannot start, 128 for one that a signal ended. */
  code: number
  stdout: string
  /** For an `unstartable` program, the cause. */
  stderr: string
  truncated: boolean
}

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024
const GRACE_MS = 1000
/** A background grandchild may hold the pipes open for ever. */
const DRAIN_MS = 100
const MAX_TIMER_MS = 2 ** 31 - 1

const liveGroups = new Set<number>()
let endsGroupsAtExit = false

/** Starts a program whose tree never outlives this process. */
export function startGroup(
  file: string,
  args: readonly string[],
  options: { cwd: string; env: Env; stdio?: StdioOptions },
): ChildProcess {
  if (!endsGroupsAtExit) {
    process.on('exit', killLiveGroups)
    endsGroupsAtExit = true
  }
  const child = spawn(file, args, { ...options, detached: true })
  if (child.pid !== undefined) liveGroups.add(child.pid)
  return child
}

/** Asks the tree to end, and kills what is left of it after a moment. */
export function endGroup({ pid }: ChildProcess): void {
  if (pid === undefined || !liveGroups.has(pid)) return
  if (!signalGroup(pid, 'SIGTERM')) return void liveGroups.delete(pid)
  setTimeout(() => liveGroups.delete(pid) && signalGroup(pid, 'SIGKILL'), GRACE_MS).unref()
}

/** Stops tracking a tree whose leader has exited. What it left running on purpose runs on. */
export function releaseGroup({ pid }: ChildProcess): void {
  if (pid !== undefined) liveGroups.delete(pid)
}

/** Runs a program to its end and collects its output. Never rejects. */
export function run(file: string, args: readonly string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, input, timeoutMs, signal, maxBytes = DEFAULT_MAX_BYTES } = options
  if (signal?.aborted) return Promise.resolve(neverRan('aborted', ''))
  let child: ChildProcess
  try {
    child = startGroup(file, args, { cwd, env, stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'] })
  } catch (error) {
    return Promise.resolve(neverRan('unstartable', (error as Error).message))
  }
  return new Promise((resolve) => {
    const stdout = collect(child.stdout, maxBytes)
    const stderr = collect(child.stderr, maxBytes)
    let ending: RunResult['ending'] = 'exited'
    const stop = (cause: RunResult['ending']): void => {
      ending = cause
      endGroup(child)
    }
    const abort = (): void => stop('aborted')
    let timer = timeoutMs ? setTimeout(stop, Math.min(timeoutMs, MAX_TIMER_MS), 'timeout') : undefined
    const settle = (result: RunResult): void => {
      clearTimeout(timer)
      signal?.removeEventListener('abort', abort)
      if (ending === 'exited') releaseGroup(child)
      resolve(result)
    }

    signal?.addEventListener('abort', abort)
    if (options.endsWhenFull) child.stdout?.on('data', () => stdout.overflowed && ending === 'exited' && abort())
    child.on('error', (error) => settle(neverRan('unstartable', error.message)))
    child.on('exit', () => {
      clearTimeout(timer)
      timer = setTimeout(() => setImmediate(closePipes, child), DRAIN_MS)
    })
    child.on('close', (code) => {
      const truncated = stdout.overflowed || stderr.overflowed
      settle({ ending, code: code ?? 128, stdout: stdout.text(), stderr: stderr.text(), truncated })
    })
    // A program is free to exit without reading its input.
    child.stdin?.on('error', () => {}).end(input)
  })
}

function neverRan(ending: RunResult['ending'], stderr: string): RunResult {
  return { ending, code: 127, stdout: '', stderr, truncated: false }
}

function collect(stream: Readable | null, maxBytes: number): { overflowed: boolean; text(): string } {
  const chunks: Buffer[] = []
  let room = maxBytes
  const output = { overflowed: false, text: () => Buffer.concat(chunks).toString() }
  stream?.on('data', (chunk: Buffer) => {
    if (room > 0) chunks.push(chunk.subarray(0, room))
    room -= chunk.length
    output.overflowed = room < 0
  })
  return output
}

function closePipes(child: ChildProcess): void {
  child.stdout?.destroy()
  child.stderr?.destroy()
}

function killLiveGroups(): void {
  for (const pid of liveGroups) signalGroup(pid, 'SIGKILL')
}

function signalGroup(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(-pid, signal)
  } catch {
    return false
  }
}
