import type { Attempt } from './attempt.ts'

const tokensOf = (attempts: Attempt[]): number => attempts.reduce((sum, { input, output }) => sum + input + output, 0)
const distinct = (values: string[]): string[] => [...new Set(values)]

export function verdict(attempt: Attempt): string {
  const failure = attempt.timedOut ? 'timed out' : 'failed'
  return `${attempt.solved ? 'solved' : failure}, ${tokensOf([attempt])} tokens`
}

export function markdownTable(attempts: Attempt[]): string {
  const agents = distinct(attempts.map(({ agent }) => agent))
  const row = (label: string, among: Attempt[], cell: (own: Attempt[]) => string): string[] => [
    label,
    ...agents.map((name) => cell(among.filter(({ agent }) => agent === name))),
  ]
  const score = (own: Attempt[]): string => `${own.filter(({ solved }) => solved).length} of ${own.length}`
  const heldOut = attempts.filter((attempt) => attempt.heldOut)
  const lines = [
    ['Task', ...agents],
    ['---', ...agents.map(() => '--:')],
    ...distinct(attempts.map(({ task }) => task)).map((name) => {
      const tries = attempts.filter(({ task }) => task === name)
      return row(tries[0]?.heldOut ? `${name} (held out)` : name, tries, (own) => own.map(verdict).join())
    }),
    row('**Solved**', attempts, score),
    row('**Solved, of those held out**', heldOut, score),
    row('**Tokens**', attempts, (own) => String(tokensOf(own))),
  ]
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}
