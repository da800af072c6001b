// Turns Grep's input into ripgrep's flags.
import type { GrepInput } from '../grep.ts'
import { SKIP_VERSION_CONTROL } from './ripgrep.ts'

export function filterFlags(input: GrepInput): string[] {
  // Models write several globs apart with spaces or commas, but a comma in braces belongs to its glob.
  const globs = input.glob?.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? []
  const filters = [...globs.map((glob) => `--glob=${glob.replace(/^\.\//, '/')}`), ...SKIP_VERSION_CONTROL]
  if (input.type) filters.push(`--type=${input.type}`)
  return filters
}

export function matchFlags(input: GrepInput): string[] {
  const flags = [`--regexp=${input.pattern}`]
  // Lets `$` match before a carriage return, unless that is what is being looked for.
  if (!/\r|\\(r|x0d)/i.test(input.pattern)) flags.push('--crlf')
  if (input['-i']) flags.push('--ignore-case')
  if (input.multiline) flags.push('--multiline', '--multiline-dotall')
  return flags
}

export function lineFlags(input: GrepInput, namesFiles: boolean): string[] {
  const around = input['-C'] ?? (Number(input.context) || 0)
  return [
    '--threads=1',
    '--no-heading',
    '--max-columns=500',
    '--max-columns-preview',
    namesFiles ? '--with-filename' : '--no-filename',
    input['-n'] === false ? '--no-line-number' : '--line-number',
    `--before-context=${input['-B'] ?? around}`,
    `--after-context=${input['-A'] ?? around}`,
    ...(input['-o'] ? ['--only-matching'] : []),
  ]
}
