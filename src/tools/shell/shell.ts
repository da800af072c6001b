// One shell process, from its start to the last of its output.
import type { ChildProcess } from 'node:child_process'
import { closeSync } from 'node:fs'
import type { Socket } from 'node:net'
import { constants } from 'node:os'
import type { Env } from '../../base/env.ts'
import { endGroup, releaseGroup, startGroup } from '../../base/process.ts'
import { openPipe } from './pipe.ts'
import { environmentOf, type Script, shellOf } from './script.ts'

export interface Exit {
  code: number
  /** Where the shell ended up, if it said. */
  folder?: string
  /** Settles once what it left running has ended too. Absent if it left nothing. */
  leftovers?: Promise<void>
}

export interface Shell {
  exited: Promise<Exit>
  /** Ends the shell and all that it started. */
  stop(): void
}

/** What the shell left running may hold its output open for ever. */
const DRAIN_MS = 50
const LEFTOVER_POLL_MS = 1000

export async function startShell(
  script: Script,
  { cwd, env, onData }: { cwd: string; env: Env; onData(chunk: Buffer): void },
): Promise<Shell> {
  const pipe = await openPipe(env)
  const stdio: (number | 'pipe' | 'ignore')[] = pipe ? ['ignore', pipe.writer, pipe.writer] : ['ignore', 'pipe', 'pipe']
  if (script.reportsFolder) stdio.push('pipe')
  // One stream for both keeps the order in which they were written.
  const text = pipe ? script.text : `exec 2>&1; ${script.text}`
  let child: ChildProcess
  try {
    child = startGroup(shellOf(env), ['-c', '--', text], { cwd, env: environmentOf(env), stdio })
  } finally {
    if (pipe) closeSync(pipe.writer)
  }
  const outputs = (pipe ? [pipe.reader] : [child.stdout, child.stderr]) as Socket[]
  return { exited: exitOf(child, outputs, onData), stop: () => endGroup(child) }
}

function exitOf(child: ChildProcess, outputs: Socket[], onData: (chunk: Buffer) => void): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const report = child.stdio[3] as Socket | undefined
    const streams = report ? [...outputs, report] : outputs
    let awaited = streams.length + 1
    let code = 0
    let folder = ''
    let leftovers: Promise<void> | undefined
    let drain: NodeJS.Timeout | undefined
    const finish = (): void => {
      clearTimeout(drain)
      // Output that comes later is read and dropped, since a closed pipe would kill its writer.
      if (awaited > 0) for (const stream of streams) stream.off('data', onData).unref()
      resolve({ code, folder: folder.slice(0, -1) || undefined, leftovers })
    }
    const arrive = (): void => {
      if (--awaited === 0) finish()
    }

    for (const output of outputs) output.on('data', onData)
    for (const stream of streams) stream.on('end', arrive).on('error', arrive)
    report?.setEncoding('utf8').on('data', (text: string) => {
      folder += text
    })
    child.on('error', reject).on('exit', (status, signal) => {
      code = status ?? 128 + (signal ? constants.signals[signal] : 0)
      if (hasMembers(child)) leftovers = releaseWhenEmpty(child)
      else releaseGroup(child)
      arrive()
      if (awaited > 0) drain = setTimeout(setImmediate, DRAIN_MS, finish)
    })
  })
}

/** What a command left running ends with Reins. An empty group is forgotten, because its number gets reused. */
async function releaseWhenEmpty(child: ChildProcess): Promise<void> {
  while (hasMembers(child)) await new Promise((resolve) => setTimeout(resolve, LEFTOVER_POLL_MS).unref())
  releaseGroup(child)
}

function hasMembers({ pid }: ChildProcess): boolean {
  try {
    return process.kill(-Number(pid), 0)
  } catch {
    return false
  }
}
