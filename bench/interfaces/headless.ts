import type { World } from '../../test/support/world.ts'
import { timed } from '../processes.ts'
import type { Driver, Trial } from '../types.ts'

export const headless: Driver = {
  name: 'headless',
  ending: 'exit',
  run(world, agent, { model, args, env }) {
    const launch = agent.headless(world, model.url, args)
    return timed(world, [...world.cli, ...launch.args], { env: { ...launch.env, ...env } })
  },
}

/** For a command line that needs no model. */
export const plainCommand =
  (world: World, args: string[]): Trial =>
  async () => {
    const { began, ended, peakMB } = await timed(world, [...world.cli, ...args])
    return { 'ms to exit': ended - began, 'peak MB': peakMB }
  }
