import { readlinkSync } from 'node:fs'
import { liveProcesses } from '../test/support/machine.ts'
import { World } from '../test/support/world.ts'
import type { Agent, Figures, Trial, Workload } from './types.ts'

export type Entrant = { name: string; path: string; agent: Agent }
/** An agent that cannot take part has no outcome. */
export type Outcome = { name: string; medians: Figures; failure?: string }
type Contender = { name: string; trial?: Trial; samples: Figures[]; failure?: string }

/** After one uncounted round the agents take turns, so that drift in the machine hits all alike. */
export async function measure(workload: Workload, entrants: Entrant[], runs: number): Promise<Outcome[]> {
  const worlds: World[] = []
  const contenders: Contender[] = []
  for (const { name, path, agent } of entrants) {
    const world = new World([path])
    const contender: Contender = { name, samples: [] }
    worlds.push(world)
    contenders.push(contender)
    contender.trial = await attempt(contender, () => workload.prepare(world, agent))
  }
  for (let round = 0; round <= runs; round++)
    for (const contender of contenders.filter(({ failure }) => !failure)) {
      const sample = await attempt(contender, () => contender.trial?.({ warmUp: round === 0 }))
      if (sample && round > 0) contender.samples.push(sample)
    }
  for (const world of worlds) {
    endDaemons(world)
    await world.dispose()
  }
  return contenders
    .filter(({ trial, failure }) => trial || failure)
    .map(({ name, samples, failure }) => ({ name, failure, medians: failure ? {} : medians(samples) }))
}

/** Codex installs a server in its home and leaves it running. */
function endDaemons({ homeDir }: World): void {
  for (const { pid } of liveProcesses()) {
    try {
      if (readlinkSync(`/proc/${pid}/exe`).startsWith(`${homeDir}/`)) process.kill(Number(pid), 'SIGKILL')
    } catch {
      // It has ended, or is not ours to look at.
    }
  }
}

async function attempt<T>(contender: Contender, action: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await action()
  } catch (error) {
    contender.failure = error instanceof Error ? error.message : String(error)
  }
}

function medians(samples: Figures[]): Figures {
  const figures = Object.keys(samples[0] ?? {})
  return Object.fromEntries(figures.map((name) => [name, median(samples.flatMap((sample) => sample[name] ?? []))]))
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1)
  return middle.reduce((sum, value) => sum + value) / middle.length
}
