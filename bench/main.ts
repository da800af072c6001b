// Times agents side by side. docs/benchmarks.md gives the method.
import { readdirSync } from 'node:fs'
import { Command, InvalidArgumentError } from 'commander'
import { BUILT_CLI } from '../test/support/world.ts'
import { addEntrant, parseCount } from './arguments.ts'
import { type Entrant, measure } from './measure.ts'
import { heading, rowsOf, tableLines } from './report.ts'
import { removeRepositories } from './repository.ts'
import type { Workload } from './types.ts'

const DEFAULT_RUNS = { runs: 7, seconds: 6 }

/** Every file in workloads/ exports `workloads`. Those of one interface come together. */
async function loadWorkloads(): Promise<Workload[]> {
  const folder = new URL('workloads/', import.meta.url)
  const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)))
  const all: Workload[] = modules.flatMap((module) => module.workloads)
  const place = ({ name }: Workload): number => ['headless', 'terminal', 'SDK'].indexOf(name.replace(/:.*/, ''))
  return all.sort((a, b) => place(a) - place(b))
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
  .option('--runs <count>', 'counted runs of each workload, however long they take', parseCount)
  .option('--json', 'print each row as a line of JSON')
  .parse()
const { only, runs, json } = command.opts<{ only?: string[]; runs?: number; json?: boolean }>()
const entrants: Entrant[] = command.args.length ? command.processedArgs[0] : addEntrant(`reins=${BUILT_CLI}`)

if (!json) console.log(await heading(entrants))
for (const workload of workloads.filter(({ name }) => only?.some((text) => name.includes(text)) ?? true)) {
  const began = performance.now()
  const stated = runs ?? workload.runs
  const limit = stated ? { runs: stated, seconds: Number.POSITIVE_INFINITY } : DEFAULT_RUNS
  const outcomes = await measure(workload, entrants, limit)
  const rows = rowsOf(workload.name, outcomes)
  for (const line of json ? rows.map((row) => JSON.stringify(row)) : tableLines(rows, entrants)) console.log(line)
  for (const { name, failure } of outcomes.filter((outcome) => outcome.failure)) {
    console.error(`${workload.name}: ${name} failed: ${failure}`)
    process.exitCode = 1
  }
  console.error(`${workload.name} took ${Math.round((performance.now() - began) / 1000)} s`)
}
await removeRepositories()
