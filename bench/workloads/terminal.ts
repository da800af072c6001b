// What it costs to sit at the prompt, type and read.
import { setTimeout as sleep } from 'node:timers/promises'
import { type Step, say } from '../../test/support/model/steps.ts'
import type { Terminal } from '../../test/support/terminal.ts'
import type { World } from '../../test/support/world.ts'
import { times } from '../fixtures.ts'
import { type Opened, onScreen, shownAt, untilQuiet } from '../interfaces/terminal.ts'
import { type Delays, serve } from '../model.ts'
import { median } from '../numbers.ts'
import { cpuDuring, residentMB } from '../processes.ts'
import { borrowRepository } from '../repository.ts'
import type { Agent, Figures, Trial, Workload } from '../types.ts'

type Scene = { args?: string[]; steps?: Step[]; delays?: Delays; reset?(): void }

/** No agent shows this by itself, or gives it a meaning. */
const KEY = '^'
const KEYS_TIMED = 20
const KEY_GAP_MS = 60
const SETTLE_MS = 2000
const IDLE_SECONDS = 1
const SECTION = `## Findings\n\n${'The **parser** drops a `token` here. '.repeat(6)}\n\n- one\n- two\n\n\`\`\`ts\n${'const total = sum(items, 42) // cents\n'.repeat(8)}\`\`\`\n\n`

export const workloads: Workload[] = [
  {
    name: 'terminal: start',
    runs: 3,
    prepare: (world, agent) =>
      atPrompt(world, agent, {}, async ({ processes }, msToKey) => {
        const idle = await cpuDuring(processes, () => sleep(IDLE_SECONDS * 1000))
        return { 'ms until a typed key shows': msToKey, 'idle CPU ms per s': idle / IDLE_SECONDS }
      }),
  },
  {
    name: 'terminal: typing after 1,000 turns',
    runs: 3,
    prepare(world, agent) {
      const turns = times(1000, (i) => ({
        prompt: `Question ${i}`,
        answer: `Answer ${i} is **short**.\n\n- one\n- two`,
      }))
      const args = agent.storeConversation?.(world, turns)
      if (!args) return
      return atPrompt(world, agent, { args }, async ({ screen, processes }) => ({
        'ms from key to screen': await keyLatency(screen),
        MB: residentMB(processes()),
      }))
    },
  },
  {
    name: 'terminal: streaming 12 kB of Markdown',
    runs: 2,
    prepare(world, agent) {
      const scene = { steps: [say(`${SECTION.repeat(20)}FINISHED`)], delays: { firstToken: 0, streaming: 5000 } }
      return atPrompt(world, agent, scene, async ({ screen, processes }) => {
        const written = screen.raw.length
        const cpu = await cpuDuring(processes, () => {
          screen.press('enter')
          return screen.waitFor('FINISHED')
        })
        return { 'CPU ms': cpu, 'thousand characters written': (screen.raw.length - written) / 1000 }
      })
    },
  },
  {
    name: 'terminal: @ completion in 100,000 files',
    runs: 3,
    prepare: (world, agent) =>
      atPrompt(world, agent, { reset: borrowRepository(world, 100_000) }, async ({ screen, processes }) => ({
        'ms for the first': await completionTime(screen, 'file1x'),
        'ms for the second': await completionTime(screen, 'file2y'),
        MB: residentMB(processes()),
      })),
  },
]

/** Measures once the agent has shown a key and has had time to settle. */
function atPrompt(
  world: World,
  agent: Agent,
  { args = [], steps = [], delays, reset }: Scene,
  measure: (opened: Opened, msToKey: number) => Promise<Figures>,
): Trial {
  return async ({ warmUp }) => {
    reset?.()
    const model = await serve(steps, { delays: warmUp ? undefined : delays })
    return onScreen(world, agent.terminal(world, model.url, args), async (opened) => {
      const msToKey = (await firstKey(opened.screen)) - opened.began
      await (warmUp ? untilQuiet(opened.processes) : sleep(SETTLE_MS))
      return measure(opened, msToKey)
    }).finally(model.close)
  }
}

/** Typing begins once the agent has taken the terminal over, and goes on, because some drop the first keys. */
async function firstKey(screen: Terminal): Promise<number> {
  await screen.waitFor(() => screen.emulator.modes.bracketedPasteMode)
  screen.type(KEY)
  const typing = setInterval(() => screen.type(KEY), 20)
  return shownAt(screen, (text) => text.includes(KEY)).finally(() => clearInterval(typing))
}

async function keyLatency(screen: Terminal): Promise<number> {
  const count = (text: string): number => text.split(KEY).length
  const latencies: number[] = []
  for (let i = 0; i < KEYS_TIMED; i++) {
    const before = count(screen.screen)
    latencies.push(await timeKey(screen, KEY, (text) => count(text) > before))
    await sleep(KEY_GAP_MS)
  }
  return median(latencies)
}

/** Types a mention at a quick typist's pace. Until its last key, thousands of files are better matches. */
async function completionTime(screen: Terminal, start: string): Promise<number> {
  for (const key of ` @${start.slice(0, -1)}`) {
    screen.type(key)
    await sleep(KEY_GAP_MS)
  }
  return timeKey(screen, start.slice(-1), (text) => text.includes(`${start}-report.ts`))
}

async function timeKey(screen: Terminal, key: string, hasEffect: (text: string) => boolean): Promise<number> {
  // Before the key, because the first look at the screen would hold up the reading of the answer.
  const shown = shownAt(screen, hasEffect)
  const began = performance.now()
  screen.type(key)
  return (await shown) - began
}
