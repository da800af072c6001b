// Splits a program's arguments into flags and operands, the way getopt does.
import { type Arg, literal } from '../step.ts'

export interface Options {
  flags: { name: string; value?: Arg }[]
  operands: Arg[]
}

/**
 * Flags in `valued` take a value; written `-i?`, only one that is attached.
 * With `stopAtOperand`, everything from the first operand on is an operand.
 */
export function parseOptions(args: readonly Arg[], valued: readonly string[], stopAtOperand = false): Options {
  const options: Options = { flags: [], operands: [] }
  const rest = args.values()
  for (const arg of rest) {
    if (arg.text === '--') options.operands.push(...rest)
    else if (!/^-./.test(arg.text)) options.operands.push(arg, ...(stopAtOperand ? rest : []))
    else for (const flag of flagsIn(arg, valued, () => rest.next().value)) options.flags.push(flag)
  }
  return options
}

/** Long flags may be abbreviated, so the start of one counts as the flag. */
export function hasFlag({ flags }: Options, names: readonly string[]): boolean {
  return flags.some(({ name }) => names.some((full) => full === name || abbreviates(name, full)))
}

export function valuesOf({ flags }: Options, names: readonly string[]): Arg[] {
  return flags.flatMap(({ name, value }) => (value && names.includes(name) ? [value] : []))
}

/** An abbreviated flag that may take a value leaves it unclear which words are operands. */
export function hasAbbreviation({ flags }: Options, valued: readonly string[]): boolean {
  return flags.some(({ name }) => !valued.includes(name) && valued.some((full) => abbreviates(name, full)))
}

function abbreviates(name: string, full: string): boolean {
  return name.startsWith('--') && name !== full && full.startsWith(name)
}

function flagsIn(arg: Arg, valued: readonly string[], next: () => Arg | undefined): Options['flags'] {
  const attached = (start: number): Arg => ({ ...literal(arg.text.slice(start)), known: arg.known })
  if (arg.text.startsWith('--')) {
    const equals = arg.text.indexOf('=')
    if (equals > 0) return [{ name: arg.text.slice(0, equals), value: attached(equals + 1) }]
    return [{ name: arg.text, value: valued.includes(arg.text) ? next() : undefined }]
  }
  const flags: Options['flags'] = []
  for (let index = 1; index < arg.text.length; index++) {
    const name = `-${arg.text[index]}`
    if (valued.includes(name)) {
      return [...flags, { name, value: index + 1 < arg.text.length ? attached(index + 1) : next() }]
    }
    if (valued.includes(`${name}?`) && index + 1 < arg.text.length)
      return [...flags, { name, value: attached(index + 1) }]
    flags.push({ name })
  }
  return flags
}
