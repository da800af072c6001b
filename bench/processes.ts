// What an agent's processes use, from Linux's /proc and GNU time. Any process or thread may end while it is being read.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { execIn } from '../test/sdk/support.ts'
import { liveProcesses } from '../test/support/machine.ts'
import type { Command, ExecOptions, World } from '../test/support/world.ts'
import { sum } from './numbers.ts'

/** Runs a command to its end under GNU time, which reports the peak memory of its largest process. */
export async function timed(world: World, command: Command, options?: ExecOptions) {
  const report = join(world.root, 'peak')
  const began = performance.now()
  const running = execIn(world, ['/usr/bin/time', '-f', '%M', '-o', report, ...command], {
    timeout: 600_000,
    ...options,
  })
  const { code, stdout, stderr } = await running
  const ended = performance.now()
  if (code !== 0) throw new Error(`exit ${code}: ${(stderr || stdout).trim().slice(-300)}`)
  return { began, ended, stdout, peakMB: Number(world.read(report)) / 1024 }
}

export function treeOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) => read(`${thread}/children`).match(/\d+/g) ?? [])
  return [pid, ...children.map(Number).flatMap(treeOf)]
}

/** Codex installs a server in its home, does its work there and leaves it running. */
export const daemonsOf = ({ homeDir }: World): number[] =>
  liveProcesses()
    .map(({ pid }) => Number(pid))
    .filter((pid) => programOf(pid).startsWith(`${homeDir}/`))

export function endDaemons(world: World): void {
  for (const pid of daemonsOf(world)) unlessEnded(() => process.kill(pid, 'SIGKILL'))
}

export const largestPeakMB = (pids: number[]): number => Math.max(...pids.map((pid) => megabytes(pid, 'VmHWM')))

/** The pages of a program that runs many times over count once. */
export function residentMB(pids: number[]): number {
  const mapped = new Map<string, number>()
  for (const pid of pids) {
    const program = programOf(pid)
    mapped.set(program, Math.max(mapped.get(program) ?? 0, megabytes(pid, 'RssFile')))
  }
  return sum([...mapped.values(), ...pids.map((pid) => megabytes(pid, 'RssAnon') + megabytes(pid, 'RssShmem'))])
}

/** Processor milliseconds. A thread that ends before the work does is not counted, and takes nothing away. */
export async function cpuDuring(processes: () => number[], work: () => Promise<unknown>): Promise<number> {
  const spent = (thread: string): number => Number(read(`${thread}/schedstat`).split(' ')[0]) / 1e6
  const threads = (): string[] => processes().flatMap(threadsOf)
  const before = new Map(threads().map((thread) => [thread, spent(thread)]))
  await work()
  return sum(threads().map((thread) => Math.max(0, spent(thread) - (before.get(thread) ?? 0))))
}

const megabytes = (pid: number, field: string): number =>
  Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(read(`/proc/${pid}/status`))?.[1] ?? 0) / 1024

const threadsOf = (pid: number): string[] =>
  (unlessEnded(() => readdirSync(`/proc/${pid}/task`)) ?? []).map((thread) => `/proc/${pid}/task/${thread}`)

const programOf = (pid: number): string => unlessEnded(() => readlinkSync(`/proc/${pid}/exe`)) ?? ''

const read = (path: string): string => unlessEnded(() => readFileSync(path, 'utf8')) ?? ''

function unlessEnded<T>(action: () => T): T | undefined {
  try {
    return action()
  } catch {
    return undefined
  }
}
