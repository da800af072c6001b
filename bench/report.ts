// The results as Markdown that can go into the docs as it is.
import { availableParallelism, cpus, type } from 'node:os'
import { World } from '../test/support/world.ts'
import type { Entrant, Outcome } from './measure.ts'

interface Row {
  workload: string
  figure: string
  values: Record<string, number | 'failed'>
  /** Reins's figure divided by the best peer's. */
  ratio?: number
  /** How many runs Reins's figure and the best peer's are the medians of. */
  runs: number[]
}

const GOAL = 0.5
const TITLES: Record<string, string> = { reins: 'Reins', claude: 'Claude Code', codex: 'Codex' }

export function rowsOf(workload: string, outcomes: Outcome[]): Row[] {
  const figures = new Set(outcomes.flatMap(({ medians }) => Object.keys(medians)))
  if (figures.size === 0 && outcomes.length > 0) figures.add('none')
  return [...figures].map((figure) => {
    const measured = outcomes
      .filter(({ failure }) => !failure)
      .map(({ name, runs, medians }) => ({ name, runs, value: medians[figure] ?? Number.NaN }))
      .sort((a, b) => a.value - b.value)
    const ours = measured.find(({ name }) => name === 'reins')
    const best = measured.find(({ name }) => name !== 'reins')
    return {
      workload,
      figure,
      values: Object.fromEntries(outcomes.map(({ name, medians }) => [name, medians[figure] ?? ('failed' as const)])),
      ratio: ours && best && (ours.value === 0 ? 0 : ours.value / best.value),
      runs: [ours, best].flatMap((each) => each?.runs ?? []),
    }
  })
}

/** What was measured on what, and the head of the table. */
export async function heading(entrants: Entrant[]): Promise<string> {
  const agents: string[] = []
  for (const entrant of entrants) agents.push(`${titleOf(entrant)} ${await versionOf(entrant)}`)
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model}, ${type()}, Node ${process.versions.node}.`,
    `${agents.join(', ')}.`,
    `The ratio is Reins's figure divided by the best peer's. The goal is ${GOAL} or less, and misses are in bold.`,
    "Runs are the number behind each median: Reins's, then the best peer's if that differs.",
    '',
    tableLine(['Workload', 'Figure', ...entrants.map(titleOf), 'Ratio', 'Runs']),
    `|---|---|${'--:|'.repeat(entrants.length + 2)}`,
  ].join('\n')
}

export const tableLines = (rows: Row[], entrants: Entrant[]): string[] =>
  rows.map(({ workload, figure, values, ratio, runs }, index) =>
    tableLine([
      index === 0 ? workload : '',
      figure,
      ...entrants.map(({ name }) => valueCell(values[name])),
      ratioCell(ratio),
      [...new Set(runs)].join(', '),
    ]),
  )

const tableLine = (cells: string[]): string => `| ${cells.join(' | ')} |`

const titleOf = ({ name }: Entrant): string => TITLES[name] ?? name

const valueCell = (value: number | string = ''): string =>
  typeof value === 'number' ? value.toFixed(value < 100 ? 1 : 0) : value

function ratioCell(ratio?: number): string {
  const text = ratio?.toFixed(2) ?? ''
  return Number(text) > GOAL ? `**${text}**` : text
}

async function versionOf({ path }: Entrant): Promise<string> {
  const world = new World([path])
  const { stdout, stderr } = await world.exec(['--version']).finally(() => world.dispose())
  return /\d+\.\d+\.\d+/.exec(stdout + stderr)?.[0] ?? '(version unknown)'
}
