// A task is written once, and is timed through any interface against the same scripted model.
import type { ModelRequest } from '../test/support/model/server.ts'
import type { Step } from '../test/support/model/steps.ts'
import type { Env, World } from '../test/support/world.ts'
import { headless } from './interfaces/headless.ts'
import { sdk } from './interfaces/sdk.ts'
import { terminal } from './interfaces/terminal.ts'
import { type Delays, serve } from './model.ts'
import { sum } from './numbers.ts'
import type { Agent, Driver, Figures, Workload } from './types.ts'

export interface Task {
  /** The model's answers before its last. */
  steps?: Step[]
  args?: string[]
  env?: Env
  /** Without these the model answers at once. */
  delays?: Delays
  /** Runs before each sample, untimed. */
  reset?(): void
  /** Answers requests that are not the main conversation's. */
  aside?(request: ModelRequest): Step | undefined
  /** Whether the work was really done, given the JSON of the last request and the number of steps before it. */
  done?(lastRequest: string, steps: number): boolean
  figures(timing: Timing): Figures
}

export interface Timing {
  toRequest: number
  /** The figure for the whole run, named by how the interface ends one. The model's own time is left out. */
  whole: Figures
  requestBytes: number
  /** For each step, the time from the end of the model's answer to the next request. */
  steps: number[]
}

/** Builds the project, untimed. Returns nothing if the agent cannot take part. */
type PrepareTask = (world: World, agent: Agent) => Task | undefined | Promise<Task | undefined>

const WARM_UP_STEPS = 3

export const startUp = ({ toRequest, whole }: Timing): Figures => ({ 'ms to request': toRequest, ...whole })

export const perCall = ({ steps }: Timing): Figures => ({ 'ms per call': sum(steps) / steps.length })

export const headlessOnly = (name: string, prepare: PrepareTask): Workload => through(headless, name, prepare)

export const inEveryInterface = (name: string, prepare: PrepareTask): Workload[] =>
  [headless, terminal, sdk].map((driver) => through(driver, name, prepare))

function through(driver: Driver, name: string, prepare: PrepareTask): Workload {
  return {
    name: `${driver.name}: ${name}`,
    async prepare(world, agent) {
      if (driver.suits?.(agent) === false) return undefined
      const task = await prepare(world, agent)
      return task && (({ warmUp }) => sample(world, agent, driver, warmUp ? shortened(task) : task, warmUp))
    },
  }
}

const shortened = (task: Task): Task => ({
  ...task,
  steps: task.steps?.slice(0, WARM_UP_STEPS),
  delays: undefined,
  done: undefined,
})

async function sample(world: World, agent: Agent, driver: Driver, task: Task, warmUp: boolean): Promise<Figures> {
  const { steps = [], args = [], env } = task
  task.reset?.()
  const model = await serve(steps, task)
  const { began, ended, peakMB } = await driver.run(world, agent, { model, args, env, warmUp }).finally(model.close)
  const [first, ...later] = model.exchanges
  if (model.problems.length) throw new Error(model.problems[0])
  if (!first || !model.isComplete())
    throw new Error(`${model.exchanges.length} requests instead of ${steps.length + 1}`)
  if (task.done?.(model.lastRequest(), later.length) === false) throw new Error('the work was not done')
  const timing = {
    toRequest: first.asked - began,
    whole: { [`ms to ${driver.ending}`]: ended - began - sum(model.exchanges.map(({ delayed }) => delayed)) },
    requestBytes: first.bytes,
    steps: later.map(({ waited }) => waited),
  }
  return { ...task.figures(timing), 'peak MB': peakMB }
}
