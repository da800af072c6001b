// Times agents side by side. docs/benchmarks.md gives the method.
import { existsSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { BUILT_CLI } from '../test/support/world.ts'
import { claude } from './agents/claude.ts'
import { codex } from './agents/codex.ts'
import { opencode } from './agents/opencode.ts'
import { pi } from './agents/pi.ts'
import { type Entrant, measure } from './measure.ts'
import { markdownTable, type Row, rowsOf } from './report.ts'
import type { Agent, Workload } from './types.ts'

const AGENTS: Record<string, Agent> = { reins: claude, claude, codex, pi, opencode }

/** Every file in workloads/ exports `workloads`. */
async function loadWorkloads(): Promise<Workload[]> {
  const folder = new URL('workloads/', import.meta.url)
  const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)))
  return modules.flatMap((module) => module.workloads)
}

function addEntrant(argument: string, earlier: Entrant[] = []): Entrant[] {
  const [, name = '', path = ''] = argument.match(/^(\w+)=(.+)$/) ?? []
  const agent = AGENTS[name]
  if (!agent) throw new InvalidArgumentError(`Write name=path, with one of: ${Object.keys(AGENTS).join(', ')}.`)
  if (!existsSync(path)) throw new InvalidArgumentError(`${path} does not exist.`)
  return [...earlier, { name, path: resolve(path), agent }]
}

function addFilter(text: string, earlier: string[] = []): string[] {
  if (!workloads.some(({ name }) => name.includes(text)))
    throw new InvalidArgumentError(`The workloads are:\n${workloads.map(({ name }) => `  ${name}`).join('\n')}`)
  return [...earlier, text]
}

function parseRuns(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.')
  return Number(text)
}

const workloads = await loadWorkloads()
const command = new Command('npm run bench --')
  .argument('[name=path...]', 'the agents to time (default: the built Reins)', addEntrant)
  .option('--only <text>', 'only workloads whose name contains this (repeatable)', addFilter)
  .option('--runs <count>', 'counted runs of each workload', parseRuns, 5)
  .option('--json', 'print the rows as JSON')
  .parse()
const { only, runs, json } = command.opts<{ only?: string[]; runs: number; json?: boolean }>()
const entrants: Entrant[] = command.args.length ? command.processedArgs[0] : addEntrant(`reins=${BUILT_CLI}`)

const rows: Row[] = []
for (const workload of workloads.filter(({ name }) => only?.some((text) => name.includes(text)) ?? true)) {
  console.error(`${workload.name}…`)
  const outcomes = await measure(workload, entrants, runs)
  for (const { name, failure } of outcomes.filter((outcome) => outcome.failure)) {
    console.error(`  ${name} failed: ${failure}`)
    process.exitCode = 1
  }
  rows.push(...rowsOf(workload.name, outcomes))
}
const names = entrants.map(({ name }) => name)
console.log(json ? JSON.stringify(rows, null, 2) : markdownTable(rows, names))
