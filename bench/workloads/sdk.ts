// Many queries from one program.
import { startModelServer } from '../../test/support/model/server.ts'
import { say } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import { anthropicEnv } from '../agents/common.ts'
import { type Load, runHost } from '../interfaces/sdk.ts'
import { residentMB, treeOf } from '../processes.ts'
import type { Agent, Workload } from '../types.ts'

const REPEATS = 10

export const workloads: Workload[] = [
  {
    name: 'SDK: one query after another',
    prepare: (world, agent) =>
      agent.sdkOptions &&
      (async ({ warmUp }) => {
        const load = { rounds: 1 + (warmUp ? 1 : REPEATS), atOnce: 1 }
        const [first = 0, ...later] = await timeRounds(world, agent, load)
        return {
          'ms to first result': first,
          'ms per later query': (Math.max(...later) - first) / REPEATS,
          'MB in first query': await memoryOf(world, agent, { rounds: 1, atOnce: 1 }),
          'MB in last query': await memoryOf(world, agent, load),
        }
      }),
  },
  {
    name: 'SDK: 50 queries at once',
    prepare: (world, agent) =>
      agent.sdkOptions &&
      (async ({ warmUp }) => {
        const load = { rounds: 1, atOnce: warmUp ? 2 : 50 }
        const [ms = 0] = await timeRounds(world, agent, load)
        return { 'ms to all results': ms, 'MB in all': await memoryOf(world, agent, load) }
      }),
  },
]

/** In a run of its own, when all the queries of the last round are waiting for the model. */
async function memoryOf(world: World, agent: Agent, load: Load): Promise<number> {
  const total = load.rounds * load.atOnce
  let [asked, megabytes] = [0, 0]
  let release = (): void => {}
  const measured = new Promise<void>((resolve) => {
    release = resolve
  })
  await timeRounds(world, agent, load, async (gnuTime) => {
    if (++asked === total) {
      megabytes = residentMB(treeOf(gnuTime).slice(1))
      release()
    }
    if (asked > total - load.atOnce) await measured
  })
  return megabytes
}

/** From the program's start to the end of each round. */
async function timeRounds(
  world: World,
  agent: Agent,
  load: Load,
  beforeAnswer?: (pid: number) => Promise<void>,
): Promise<number[]> {
  let pid = 0
  const model = await startModelServer({
    next: async () => {
      await beforeAnswer?.(pid)
      return say('done')
    },
    // The agent gets an error for an answer, which fails the run.
    onProblem: console.error,
  })
  const order = { ...load, options: agent.sdkOptions?.([]), answer: 'done' }
  const { began, ends } = await runHost(world, order, {
    env: anthropicEnv(model.url),
    drive: (child) => {
      pid = child.pid ?? 0
    },
  }).finally(model.close)
  return ends.map((end) => end - began)
}
