// Parsers for the values of flags. Commander puts the flag's name in front of their errors.
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { messageOf } from '../base/errors.ts'

const LARGEST_WINDOW = 1_000_000
const SMALLEST_WINDOW = 100_000

export function windowSize(value: string): number {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([km]?)$/.exec(value.toLowerCase()) ?? []
  // As in Claude Code, a bare 200 means 200k.
  const scale = { k: 1e3, m: 1e6 }[unit] ?? (Number(digits) <= 1000 ? 1e3 : 1)
  const tokens = value === 'auto' ? LARGEST_WINDOW : Math.round(Number(digits) * scale)
  if (tokens >= SMALLEST_WINDOW && tokens <= LARGEST_WINDOW) return tokens
  throw new InvalidArgumentError('It must be auto, or from 100k to 1m.')
}

export function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)]
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function wholeNumber(least: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least) return Number(value)
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`)
  }
}

export function writableFile(path: string): string {
  try {
    mkdirSync(dirname(path), { recursive: true })
    appendFileSync(path, '', { mode: 0o600 })
    return path
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error))
  }
}

export function positiveAmount(value: string): number {
  if (Number(value) > 0 && Number.isFinite(Number(value))) return Number(value)
  throw new InvalidArgumentError('It must be a number above 0.')
}
