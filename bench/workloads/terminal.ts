// What the interactive screen costs, in a real pseudo-terminal. CPU and memory are read from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { startModelServer } from '../../test/support/model/server.ts'
import { type Step, say } from '../../test/support/model/steps.ts'
import { Terminal } from '../../test/support/terminal.ts'
import type { World } from '../../test/support/world.ts'
import { trickle } from '../../test/terminal/trickle.ts'
import { codex } from '../agents/codex.ts'
import { times } from '../fixtures.ts'
import type { Agent, Figures, Trial, Workload } from '../types.ts'

/** What makes each agent's run headless. Without these, the same command line opens its screen. */
const HEADLESS_WORDS = new Set(['-p', 'exec', 'run', '--title', 't', 'go'])
/** No agent shows this by itself, or gives it a meaning. */
const KEY = '^'
const KEYS_TIMED = 30
const SETTLE_MS = 2000
const IDLE_SECONDS = 3
const SECTION = `## Findings\n\n${'The **parser** drops a `token` here. '.repeat(6)}\n\n- one\n- two\n\n\`\`\`ts\n${'const total = sum(items, 42) // cents\n'.repeat(8)}\`\`\`\n\n`

export const workloads: Workload[] = [
  {
    name: 'terminal: start',
    prepare: (world, agent) =>
      onScreen(world, agent, {}, async (terminal, msToKey) => {
        await sleep(SETTLE_MS)
        const idle = await cpuDuring(terminal, () => sleep(IDLE_SECONDS * 1000))
        return { 'ms until a typed key shows': msToKey, 'idle CPU ms per s': idle / IDLE_SECONDS }
      }),
  },
  {
    name: 'terminal: 1,000 turns resumed',
    prepare(world, agent) {
      const turns = times(1000, (i) => ({
        prompt: `Question ${i}`,
        answer: `Answer ${i} is **short**.\n\n- one\n- two`,
      }))
      const args = agent.storeConversation?.(world, turns)
      if (!args) return
      return onScreen(world, agent, { args }, async (terminal) => {
        await sleep(SETTLE_MS)
        return { 'ms from key to screen': await keyLatency(terminal), MB: megabytesOf(terminal) }
      })
    },
  },
  {
    name: 'terminal: streaming 12 kB of Markdown',
    prepare(world, agent) {
      // The paced answer is in Anthropic's format.
      if (agent === codex) return
      const answer = trickle(`${SECTION.repeat(20)}FINISHED`, 4)
      return onScreen(world, agent, { answer }, async (terminal) => {
        await sleep(SETTLE_MS)
        const written = terminal.raw.length
        const cpu = await cpuDuring(terminal, () => {
          terminal.press('enter')
          return terminal.waitFor('FINISHED')
        })
        return { 'CPU ms': cpu, 'thousand characters written': (terminal.raw.length - written) / 1000 }
      })
    },
  },
]

function onScreen(
  world: World,
  agent: Agent,
  { args = [], answer = say('done') }: { args?: string[]; answer?: Step },
  measure: (terminal: Terminal, msToKey: number) => Promise<Figures>,
): Trial {
  world.home({
    '.claude.json': { ...world.homeJson('.claude.json'), customApiKeyResponses: { approved: ['test-key'] } },
  })
  return async () => {
    const model = await startModelServer({
      next: ({ body }) => (body.tools?.length ? answer : say('A title')),
      onProblem: console.error,
    })
    const launch = agent.headless(world, model.url, args)
    if (agent === codex) trustInCodex(world)
    const began = performance.now()
    const terminal = new Terminal(
      world,
      launch.args.filter((word) => !HEADLESS_WORDS.has(word)),
      { env: launch.env },
    )
    try {
      await firstKey(terminal)
      return await measure(terminal, performance.now() - began)
    } finally {
      terminal.kill('SIGTERM')
      await terminal.exited
      model.close()
    }
  }
}

function trustInCodex(world: World): void {
  const config = world.read(world.homePath('.codex/config.toml'))
  world.home({
    '.codex/config.toml': `check_for_update_on_startup = false\n${config}[projects."${world.dir}"]\ntrust_level = "trusted"\n`,
  })
}

/** Typing begins once the agent has taken the terminal over, and goes on, because some drop the first keys. */
async function firstKey(terminal: Terminal): Promise<void> {
  await terminal.waitFor(() => terminal.emulator.modes.bracketedPasteMode)
  terminal.type(KEY)
  const typing = setInterval(() => terminal.type(KEY), 20)
  await terminal.waitFor(KEY).finally(() => clearInterval(typing))
}

async function keyLatency(terminal: Terminal): Promise<number> {
  const shown = (screen: string): number => screen.split(KEY).length
  let total = 0
  for (let i = 0; i < KEYS_TIMED; i++) {
    const before = shown(terminal.screen)
    const began = performance.now()
    terminal.type(KEY)
    await terminal.waitFor((screen) => shown(screen) > before)
    total += performance.now() - began
    await sleep(60)
  }
  return total / KEYS_TIMED
}

async function cpuDuring({ pid }: Terminal, work: () => Promise<unknown>): Promise<number> {
  const nanoseconds = (): number =>
    sum(
      treeOf(pid)
        .flatMap((each) => threadFiles(each, 'schedstat'))
        .map(Number.parseFloat),
    )
  const before = nanoseconds()
  await work()
  return Math.max(0, nanoseconds() - before) / 1e6
}

function megabytesOf({ pid }: Terminal): number {
  return (
    sum(
      treeOf(pid).map((each) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'))?.[1] ?? 0)),
    ) / 1024
  )
}

function treeOf(pid: number): number[] {
  const children = threadFiles(pid, 'children').flatMap((text) => text.match(/\d+/g) ?? [])
  return [pid, ...children.map(Number).flatMap(treeOf)]
}

function threadFiles(pid: number, name: string): string[] {
  return readdirSync(`/proc/${pid}/task`).map((thread) => readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8'))
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}
