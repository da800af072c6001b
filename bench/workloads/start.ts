// What it costs to start.
import { cpSync, mkdirSync, rmSync } from 'node:fs'
import { hook, markdown, mcpServer } from '../../test/support/config.ts'
import type { World } from '../../test/support/world.ts'
import { hasReceipts, times, writeSkills } from '../fixtures.ts'
import { plainCommand } from '../interfaces/headless.ts'
import { endDaemons, timed } from '../processes.ts'
import { headlessOnly, inEveryInterface, startUp } from '../task.ts'
import type { Workload } from '../types.ts'

export const workloads: Workload[] = [
  { name: 'help', prepare: (world) => plainCommand(world, ['--help']) },
  headlessOnly('one answer', () => ({
    figures: (timing) => ({ ...startUp(timing), 'request kB': timing.requestBytes / 1000 }),
  })),
  ...inEveryInterface('first start, no caches', (world) => {
    const pristine = `${world.homeDir}-pristine`
    const TMPDIR = world.homePath('tmp')
    mkdirSync(TMPDIR)
    cpSync(world.homeDir, pristine, { recursive: true })
    const reset = (): void => {
      endDaemons(world)
      rmSync(world.homeDir, { recursive: true, maxRetries: 5 })
      cpSync(pristine, world.homeDir, { recursive: true })
    }
    return { reset, env: { TMPDIR }, figures: startUp }
  }),
  headlessOnly('300 skills, 3 servers', (world, agent) => {
    if (!agent.readsClaudeSetup) return
    writeSkills(world, 300)
    const mcpServers = Object.fromEntries(times(3, (i) => [`s${i}`, mcpServer('tools=20', 'delay=300')]))
    world.files({ '.mcp.json': { mcpServers } })
    return { figures: startUp }
  }),
  ...inEveryInterface('50 plugins', async (world, agent) => {
    if (!agent.readsClaudeSetup) return
    const names = times(50, (i) => `kit${i}`)
    await installPlugins(world, names)
    return { done: (request) => names.every((name) => request.includes(`${name}:`)), figures: startUp }
  }),
  ...inEveryInterface('resume 5,000 turns', (world, agent) => {
    const turns = times(5000, (i) => ({ prompt: `Do step ${i}.`, answer: `Step ${i}-ran.` }))
    const args = agent.storeConversation?.(world, turns)
    return args && { args, done: hasReceipts(turns.length), figures: startUp }
  }),
  headlessOnly('resume 50 MB, compacted', (world, agent) => {
    if (!agent.readsClaudeSetup) return
    const turns = times(5000, (i) => ({
      prompt: `Do step ${i}.`,
      output: times(100, (line) => `\tlog("step ${i}, line ${line} → done")`.padEnd(38, ';')).join('\n'),
      answer: `Step ${i}-ran.`,
      followsSummary: i > 0 && i % 100 === 0,
    }))
    return { args: agent.storeConversation?.(world, turns), done: hasReceipts(100), figures: startUp }
  }),
]

/** Installs them from a local marketplace with the agent's own commands. */
async function installPlugins(world: World, names: string[]): Promise<void> {
  const body = 'Step.\n'.repeat(100)
  for (const name of names)
    world.home({
      [`market/${name}/.claude-plugin/plugin.json`]: { name, version: '1.0.0' },
      [`market/${name}/skills/review/SKILL.md`]: markdown({ description: `Reviews with ${name}` }, body),
      [`market/${name}/commands/ship.md`]: markdown({ description: `Ships with ${name}` }, body),
      [`market/${name}/agents/checker.md`]: markdown({ name: 'checker', description: `Checks with ${name}` }, body),
      [`market/${name}/hooks/hooks.json`]: hook('PostToolUse', 'Write', `true # ${name}`),
    })
  const plugins = names.map((name) => ({ name, source: `./${name}` }))
  world.home({ 'market/.claude-plugin/marketplace.json': { name: 'shop', owner: { name: 'Team' }, plugins } })
  await timed(world, [...world.cli, 'plugin', 'marketplace', 'add', world.homePath('market')])
  for (const name of names) await timed(world, [...world.cli, 'plugin', 'install', `${name}@shop`])
}
