import type { Outcome } from './measure.ts'

export interface Row {
  workload: string
  figure: string
  values: Record<string, number | 'failed'>
  /** Reins's figure divided by the best peer's. */
  ratio?: number
}

export function rowsOf(workload: string, outcomes: Outcome[]): Row[] {
  const figures = new Set(outcomes.flatMap(({ medians }) => Object.keys(medians)))
  if (figures.size === 0 && outcomes.length > 0) figures.add('none')
  return [...figures].map((figure) => {
    const values = Object.fromEntries(
      outcomes.map(({ name, medians }) => [name, medians[figure] ?? ('failed' as const)]),
    )
    const { reins, ...others } = values
    const peers = Object.values(others).filter((value) => typeof value === 'number')
    const ratio = typeof reins === 'number' && peers.length > 0 ? reins / Math.min(...peers) : undefined
    return { workload, figure, values, ratio }
  })
}

export function markdownTable(rows: Row[], names: string[]): string {
  const cell = (value?: number | string) => (typeof value === 'number' ? value.toFixed(value < 100 ? 1 : 0) : value)
  const lines = [
    ['Workload', 'Figure', ...names, 'Reins ÷ best peer'],
    ['---', '---', ...names.map(() => '--:'), '--:'],
    ...rows.map(({ workload, figure, values, ratio }) => [
      workload,
      figure,
      ...names.map((name) => cell(values[name])),
      ratio?.toFixed(2),
    ]),
  ]
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
