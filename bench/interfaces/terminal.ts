// The interactive screen, in a real pseudo-terminal.
import { setTimeout as sleep } from 'node:timers/promises'
import { Terminal } from '../../test/support/terminal.ts'
import type { World } from '../../test/support/world.ts'
import { cpuDuring, daemonsOf, largestPeakMB, treeOf } from '../processes.ts'
import type { Driver, Launch } from '../types.ts'

export interface Opened {
  screen: Terminal
  began: number
  processes(): number[]
}

const PATIENCE_MS = 3000
const QUIET = { windowMs: 300, cpuMs: 60, maxWindows: 50 }

/** The prompt is on the command line, and the run ends when the last answer shows. */
export const terminal: Driver = {
  name: 'terminal',
  ending: 'answer',
  run(world, agent, { model, args, env, warmUp }) {
    const launch = agent.terminal(world, model.url, args, 'go')
    return onScreen(world, { ...launch, env: { ...launch.env, ...env } }, async ({ screen, began, processes }) => {
      // Reading the screen after each call would take time from the model's server, and so add to the agent's.
      await Promise.race([model.lastAsked, screen.exited]).catch((error) => {
        throw new Error(`${error.message}. The screen:\n${screen.screen}`)
      })
      const ended = await shownAt(screen, (text) => text.includes(model.lastWord))
      if (warmUp) await untilQuiet(processes)
      return { began, ended, peakMB: largestPeakMB(processes()) }
    })
  },
}

/** A real session lasts long enough for an agent to fill its caches in the background. */
export async function untilQuiet(processes: () => number[]): Promise<void> {
  for (let i = 0; i < QUIET.maxWindows; i++)
    if ((await cpuDuring(processes, () => sleep(QUIET.windowMs))) < QUIET.cpuMs) return
}

export async function onScreen<T>(
  world: World,
  { args, env }: Launch,
  use: (opened: Opened) => Promise<T>,
): Promise<T> {
  const began = performance.now()
  const screen = new Terminal(world, args, { env })
  const processes = (): number[] => [...new Set([screen.pid, ...daemonsOf(world)].flatMap(treeOf))]
  try {
    return await use({ screen, began, processes })
  } finally {
    screen.kill('SIGTERM')
    const impatience = setTimeout(() => screen.kill('SIGKILL'), PATIENCE_MS)
    await screen.exited
    clearTimeout(impatience)
  }
}

/** When the output that met the condition arrived. The emulator's own time to show it is left out. */
export async function shownAt(screen: Terminal, condition: (text: string) => boolean): Promise<number> {
  let at = 0
  await screen.waitFor((text) => {
    at = screen.outputAt
    return condition(text)
  })
  return at
}
