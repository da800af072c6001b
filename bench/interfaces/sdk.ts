// `query()` on Reins's SDK, or on the official TypeScript SDK driving Claude Code.
import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { hasOfficialSdks, OFFICIAL } from '../../test/sdk/support.ts'
import type { ExecOptions, World } from '../../test/support/world.ts'
import { anthropicEnv } from '../agents/common.ts'
import { timed } from '../processes.ts'
import type { Driver } from '../types.ts'

export type Load = { rounds: number; atOnce: number }
type Order = Load & { options?: object; answer: string }

const HOST = fileURLToPath(new URL('sdk-host.mjs', import.meta.url))

export const sdk: Driver = {
  name: 'SDK',
  ending: 'result',
  suits: (agent) => agent.sdkOptions !== undefined,
  async run(world, agent, { model, args, env }) {
    const order = { rounds: 1, atOnce: 1, options: agent.sdkOptions?.(args), answer: model.lastWord }
    const { ends, peakMB, began } = await runHost(world, order, { env: { ...anthropicEnv(model.url), ...env } })
    return { began, ended: ends[0] ?? Number.NaN, peakMB }
  },
}

/** `ends` are the times at which each round had all its results, by this process's `performance.now()`. */
export async function runHost(world: World, order: Order, execOptions: ExecOptions) {
  const [program] = world.cli
  const ours = join(realpathSync(program), '../sdk/index.mjs')
  const isInProcess = existsSync(ours)
  const input = JSON.stringify({ ...order, program, sdk: isInProcess ? ours : officialSdk() })
  const { began, stdout, peakMB } = await timed(world, [process.execPath, HOST, input], execOptions)
  const host: { ends: number[]; peakMB: number } = JSON.parse(stdout)
  return {
    began,
    ends: host.ends.map((time) => time - performance.timeOrigin),
    // The official SDK needs two processes: the host, and Claude Code, which is the larger.
    peakMB: isInProcess ? peakMB : peakMB + host.peakMB,
  }
}

function officialSdk(): string {
  if (!hasOfficialSdks) throw new Error('run scripts/install-official-sdks.sh first')
  return createRequire(join(OFFICIAL, 'package.json')).resolve('@anthropic-ai/claude-agent-sdk')
}
