// `query()` on Reins's SDK, against the official TypeScript SDK driving Claude Code.
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { execIn, hasOfficialSdks, OFFICIAL, ROOT } from '../../test/sdk/support.ts'
import { startModelServer } from '../../test/support/model/server.ts'
import { say } from '../../test/support/model/steps.ts'
import type { World } from '../../test/support/world.ts'
import { anthropicEnv, MODEL } from '../agents/common.ts'
import type { Workload } from '../types.ts'

type Load = { rounds: number; atOnce: number }

const REPEATS = 10

export const workloads: Workload[] = [
  {
    name: 'SDK, one query after another',
    prepare: (world, agent) =>
      agent.readsClaudeSetup
        ? async () => {
            const load = { rounds: 1 + REPEATS, atOnce: 1 }
            const [first = 0, ...later] = await runHost(world, load)
            return {
              'ms to first result': first,
              'ms per later query': (Math.max(...later) - first) / REPEATS,
              'MB in first query': await memoryOf(world, { rounds: 1, atOnce: 1 }),
              'MB in last query': await memoryOf(world, load),
            }
          }
        : undefined,
  },
  {
    name: 'SDK, 50 queries at once',
    prepare: (world, agent) =>
      agent.readsClaudeSetup
        ? async ({ warmUp }) => {
            const load = { rounds: 1, atOnce: warmUp ? 2 : 50 }
            const [ms = 0] = await runHost(world, load)
            return { 'ms to all results': ms, 'MB in all': await memoryOf(world, load) }
          }
        : undefined,
  },
]

/** In a run of its own, when all the queries of the last round are waiting for the model. */
async function memoryOf(world: World, load: Load): Promise<number> {
  const total = load.rounds * load.atOnce
  let [asked, megabytes] = [0, 0]
  let release = () => {}
  const measured = new Promise<void>((resolve) => {
    release = resolve
  })
  await runHost(world, load, async (pid) => {
    if (++asked === total) {
      megabytes = treeKilobytes(pid) / 1024
      release()
    }
    if (asked > total - load.atOnce) await measured
  })
  return megabytes
}

async function runHost(world: World, load: Load, beforeAnswer?: (pid: number) => Promise<void>): Promise<number[]> {
  const [program] = world.cli
  const sdk = sdkFor(program)
  let pid = 0
  const problems: string[] = []
  const model = await startModelServer({
    next: async () => {
      await beforeAnswer?.(pid)
      return say('done')
    },
    onProblem: (problem) => problems.push(problem),
  })
  const args = [join(ROOT, 'bench/sdk-host.mjs'), sdk, program, MODEL, `${load.rounds}`, `${load.atOnce}`]
  const { code, stdout, stderr } = await execIn(world, [process.execPath, ...args], {
    env: anthropicEnv(model.url),
    timeout: 300_000,
    drive: (child) => {
      pid = child.pid ?? 0
    },
  }).finally(model.close)
  if (code !== 0 || problems.length > 0) throw new Error(problems[0] ?? `exit ${code}: ${stderr.trim().slice(-300)}`)
  return JSON.parse(stdout)
}

function sdkFor(program: string): string {
  const beside = join(realpathSync(program), '../sdk/index.mjs')
  if (existsSync(beside)) return beside
  if (!hasOfficialSdks) throw new Error('run scripts/install-official-sdks.sh first')
  return createRequire(join(OFFICIAL, 'package.json')).resolve('@anthropic-ai/claude-agent-sdk')
}

/** Resident memory of the whole tree. The pages of a program that runs many times over count once. */
function treeKilobytes(root: number): number {
  const pids = [root]
  const mapped = new Map<string, number>()
  let own = 0
  for (const pid of pids) {
    try {
      const status = readFileSync(`/proc/${pid}/status`, 'utf8')
      const resident = (kind: string) => Number(new RegExp(`^Rss${kind}:\\s*(\\d+)`, 'm').exec(status)?.[1] ?? 0)
      const program = readlinkSync(`/proc/${pid}/exe`)
      own += resident('Anon') + resident('Shmem')
      mapped.set(program, Math.max(mapped.get(program) ?? 0, resident('File')))
      for (const thread of readdirSync(`/proc/${pid}/task`))
        pids.push(...(readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? []).map(Number))
    } catch {
      // It has ended in the meantime.
    }
  }
  return [...mapped.values()].reduce((sum, kilobytes) => sum + kilobytes, own)
}
