// Times agents side by side. docs/benchmarks.md gives the method.
import { readdirSync } from 'node:fs'
import { Command, InvalidArgumentError } from 'commander'
import { BUILT_CLI } from '../test/support/world.ts'
import { addEntrant, parseCount } from './arguments.ts'
import { type Entrant, measure } from './measure.ts'
import { markdownTable, type Row, rowsOf } from './report.ts'
import type { Workload } from './types.ts'

/** Every file in workloads/ exports `workloads`. */
async function loadWorkloads(): Promise<Workload[]> {
  const folder = new URL('workloads/', import.meta.url)
  const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)))
  return modules.flatMap((module) => module.workloads)
}

function addFilter(text: string, earlier: string[] = []): string[] {
  if (!workloads.some(({ name }) => name.includes(text)))
    throw new InvalidArgumentError(`The workloads are:\n${workloads.map(({ name }) => `  ${name}`).join('\n')}`)
  return [...earlier, text]
}

const workloads = await loadWorkloads()
const command = new Command('npm run bench --')
  .argument('[name=path...]', 'the agents to time (default: the built Reins)', addEntrant)
  .option('--only <text>', 'only workloads whose name contains this (repeatable)', addFilter)
  .option('--runs <count>', 'counted runs of each workload', parseCount, 5)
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
