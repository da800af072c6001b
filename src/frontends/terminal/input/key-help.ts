import { columns, pad } from '../layout.ts'
import { dim } from '../style.ts'

const KEYS = [
  ['/', 'commands'],
  ['@', 'files, agents, resources'],
  ['!', 'run a shell command'],
  ['#', 'save a memory'],
  ['ctrl+j', 'new line (or \\ enter)'],
  ['ctrl+r', 'search earlier prompts'],
  ['ctrl+g', 'write in your editor'],
  ['ctrl+s', 'put the draft aside'],
  ['esc', 'interrupt'],
  ['esc esc', 'clear, or rewind'],
  ['shift+tab', 'change the mode'],
  ['alt+p', 'change the model'],
  ['ctrl+o', 'the whole transcript'],
  ['ctrl+t', 'hide or show to-dos'],
  ['ctrl+b', 'command to the background'],
  ['ctrl+c', 'twice to exit'],
] as const
const COLUMN = 36

export function keyHelpRows(width: number): string[] {
  const rows = columns(
    KEYS.map(([key, meaning]) => [key, dim(meaning)]),
    width,
  )
  if (width < 2 * COLUMN) return rows
  const half = Math.ceil(rows.length / 2)
  return rows.slice(0, half).map((row, index) => pad(row, COLUMN + 2) + (rows[half + index] ?? ''))
}
