// Times one headless task against a model that answers at once, so that only the agent's own cost shows.
import { join } from 'node:path'
import { type ModelRequest, startModelServer } from '../test/support/model/server.ts'
import { type Step, say } from '../test/support/model/steps.ts'
import type { World } from '../test/support/world.ts'
import type { Agent, Figures, Launch, Trial } from './types.ts'

export interface Task {
  /** The model's answers before its last. */
  steps?: Step[]
  args?: string[]
  env?: Launch['env']
  /** Runs before each sample, untimed. */
  reset?(): void
  /** Answers requests that are not the main conversation's. */
  aside?(request: ModelRequest): Step | undefined
  /** Whether the work was really done, given the JSON of the last request. */
  done?(lastRequest: string): boolean
  figures(timing: Timing): Figures
}

export interface Timing {
  toRequest: number
  toExit: number
  requestBytes: number
  /** For each step, the time from the model's answer to the next request. */
  steps: number[]
}

const WARM_UP_STEPS = 3

export const startUp = ({ toRequest, toExit, requestBytes }: Timing): Figures => ({
  'ms to request': toRequest,
  'ms to exit': toExit,
  'request kB': requestBytes / 1000,
})

export const perCall = ({ steps }: Timing): Figures => ({
  'ms per call': steps.reduce((sum, ms) => sum + ms, 0) / steps.length,
})

export const headless =
  (world: World, agent: Agent, task: Task): Trial =>
  async ({ warmUp }) => {
    const steps = (task.steps ?? []).slice(0, warmUp ? WARM_UP_STEPS : undefined)
    task.reset?.()
    const model = await serve(steps, task)
    const { args, env } = agent.headless(world, model.url, task.args ?? [])
    const { began, ms, peak } = await timed(world, { args, env: { ...env, ...task.env } }).finally(model.close)
    const [first, ...later] = model.exchanges
    if (model.problems.length) throw new Error(model.problems[0])
    if (!first || later.length !== steps.length)
      throw new Error(`${model.exchanges.length} requests instead of ${steps.length + 1}`)
    if (!warmUp && task.done?.(model.lastRequest()) === false) throw new Error('the work was not done')
    const timing = {
      toRequest: first.asked - began,
      toExit: ms,
      requestBytes: first.bytes,
      steps: later.map(({ waited }) => waited),
    }
    return { ...task.figures(timing), ...peak }
  }

/** Runs the agent under GNU time, which reports the peak memory of its largest process. */
export async function timed(world: World, { args, env }: Launch) {
  const report = join(world.root, 'peak')
  const { cli } = world
  world.cli = ['/usr/bin/time', '-f', '%M', '-o', report, ...cli]
  const began = performance.now()
  const running = world.exec(args, { env, timeout: 900_000 })
  world.cli = cli
  const { code, stdout, stderr } = await running
  const ms = performance.now() - began
  if (code !== 0) throw new Error(`exit ${code}: ${(stderr || stdout).trim().slice(-300)}`)
  return { began, ms, peak: { 'peak MB': Number(world.read(report)) / 1024 } }
}

/** Keeps only the latest request, since a thousand growing ones would burden the machine being measured. */
async function serve(steps: Step[], { aside }: Task) {
  const exchanges: { asked: number; waited: number; bytes: number }[] = []
  const problems: string[] = []
  let latest: unknown
  let answered = 0
  const server = await startModelServer({
    next(request) {
      const other = aside?.(request)
      if (other) return other
      latest = request.body
      exchanges.push({ asked: request.time, waited: request.time - answered, bytes: request.bytes })
      answered = performance.now()
      return steps[exchanges.length - 1] ?? say('done')
    },
    onProblem: (problem) => problems.push(problem),
  })
  return { ...server, exchanges, problems, lastRequest: () => JSON.stringify(latest) }
}
