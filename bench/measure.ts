import { World } from '../test/support/world.ts'
import { median } from './numbers.ts'
import { endDaemons } from './processes.ts'
import type { Agent, Figures, Trial, Workload } from './types.ts'

export type Entrant = { name: string; path: string; agent: Agent }
/** An agent that cannot take part has no outcome. */
export type Outcome = { name: string; runs: number; medians: Figures; failure?: string }
/** An agent stops after this many runs, or once its runs have taken this long. */
export type Limit = { runs: number; seconds: number }
type Contender = { name: string; world: World; trial?: Trial; samples: Figures[]; seconds: number; failure?: string }

/** After one uncounted round the agents take turns, so that drift in the machine hits all alike. */
export async function measure(workload: Workload, entrants: Entrant[], limit: Limit): Promise<Outcome[]> {
  const contenders: Contender[] = []
  for (const { name, path, agent } of entrants) {
    const contender: Contender = { name, world: new World([path]), samples: [], seconds: 0 }
    contenders.push(contender)
    contender.trial = await attempt(contender, () => workload.prepare(contender.world, agent))
    await attempt(contender, () => contender.trial?.({ warmUp: true }))
  }
  for (let round = 0; round < limit.runs; round++)
    for (const contender of contenders)
      if (!contender.failure && contender.seconds < limit.seconds) await run(contender)
  for (const { world } of contenders) {
    endDaemons(world)
    // An agent's leftover process may still be writing there, which must not cost the rest of the benchmark.
    await world.dispose().catch(console.error)
  }
  return contenders
    .filter(({ trial, failure }) => trial || failure)
    .map(({ name, samples, failure }) => ({
      name,
      failure,
      runs: samples.length,
      medians: failure ? {} : medians(samples),
    }))
}

async function run(contender: Contender): Promise<void> {
  const began = performance.now()
  const sample = await attempt(contender, () => contender.trial?.({ warmUp: false }))
  contender.seconds += (performance.now() - began) / 1000
  if (sample) contender.samples.push(sample)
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
