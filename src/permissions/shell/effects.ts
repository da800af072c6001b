// What one command does to files, by the table of well-known programs.
import { basename } from 'node:path'
import type { Skips } from '../guarded-files.ts'
import { matchesWildcard } from '../patterns.ts'
import { findEffects } from './find.ts'
import { gitEffects } from './git.ts'
import { abbreviates, hasFlag, type Options, parseOptions, valuesOf } from './options.ts'
import { PROGRAMS, type Program, VERSIONED } from './programs.ts'
import { type Arg, isFixed, list, literal, programOf } from './step.ts'

export interface Touch {
  arg: Arg
  /** `list` shows names and sizes, but no text. */
  use: 'list' | 'read' | 'edit'
  /** Whether it reaches everything under a folder. */
  deep?: boolean
  /** Entries of a folder that the command passes over. */
  skips?: Skips
  /** If the path is a folder, these are put into it, and it is their copies that are written. */
  receives?: Arg[]
}

export interface Effects {
  /** `reads` changes nothing, `edits` changes only what it names, and `runs` could do anything. */
  kind: 'reads' | 'edits' | 'runs'
  touches: Touch[]
  /** What it would delete with all that is inside. */
  removes?: Arg[]
  /** A rule with a wildcard is not enough. */
  needsExactRule?: boolean
}

const NEED_EXACT_RULE = new Set(list('watch setsid ionice flock'))
const SYSTEM_PROGRAM = /^(\/usr)?\/bin\/[a-z\d]+$|^[^/A-Z]+$/
const UNKNOWN: Effects = { kind: 'runs', touches: [] }
const HARMLESS: Effects = { kind: 'reads', touches: [] }

export function effectsOf(args: readonly Arg[]): Effects {
  const [name, ...rest] = args
  if (!name) return HARMLESS
  if (!isFixed(name)) return UNKNOWN
  const effects = effectsByName(programOf(args), rest)
  // `./cat` need not be cat, though it is safest to assume that it reads as much.
  return SYSTEM_PROGRAM.test(name.text) ? effects : { ...effects, kind: 'runs' }
}

function effectsByName(name: string, args: readonly Arg[]): Effects {
  const words = args.every(isFixed) ? args.map(({ text }) => text).join(' ') : ''
  if (words === '--version' && VERSIONED.has(name)) return HARMLESS
  if (name === 'command' && /^-[vV] /.test(words)) return HARMLESS
  if (name === 'set' && /^([-+][eux]+ ?|[-+][eux]*o pipefail ?)+$/.test(words)) return HARMLESS
  if (name === 'find') return findEffects(args)
  if (name === 'git') return gitEffects(args)
  if (name === 'dd') return ddEffects(args)
  const program = PROGRAMS.get(name)
  if (!program) return { ...UNKNOWN, needsExactRule: NEED_EXACT_RULE.has(name) }
  return tabledEffects(name, program, args)
}

function tabledEffects(name: string, program: Program, args: readonly Arg[]): Effects {
  const { script, reading, writing } = program
  const valued = [program.valued, reading, writing, script?.inline, script?.fromFile].flatMap((flags) => list(flags))
  const options = parseOptions(args, valued, program.flagsFirst)
  const listsOnly = name === 'rg' && options.flags.some((flag) => flag.name === '--files')
  const { scripts, files } = splitScript(options, listsOnly ? undefined : script)
  const scriptFiles = valuesOf(options, list(script?.fromFile))
  const inPlace = hasFlag(options, list(program.inPlace))
  const deep = program.deep === true || hasFlag(options, list(program.deep))
  const searchesHere = deep && script && files.length === 0
  const operands = searchesHere ? [literal('.')] : files
  const written = valuesOf(options, list(writing))

  const role = inPlace ? 'edit' : listsOnly ? 'list' : program.operands
  const touches: Touch[] = [
    ...operandTouches(role, operands.slice(0, program.maxOperands), written, { deep, skips: skipsOf(name, options) }),
    ...[...valuesOf(options, list(reading)), ...scriptFiles].map((arg): Touch => ({ arg, use: 'read' })),
    ...operands.slice(program.maxOperands ?? operands.length).map((arg): Touch => ({ arg, use: 'edit' })),
  ]
  const hasPlainScript = !script?.isPlain || (scriptFiles.length === 0 && scripts.every(isPlainText(script.isPlain)))
  const isUnderstood = hasPlainScript && hasSafeFlags(name, program, options, valued) && isSpeltOut(program, args)
  const writes = touches.some(({ use }) => use === 'edit')
  const kind = program.kind ?? (inPlace ? 'edits' : writes ? 'runs' : 'reads')
  return { kind: isUnderstood ? kind : 'runs', touches, removes: removalsOf(program, name, operands, deep) }
}

function splitScript(options: Options, script: Program['script']): { scripts: Arg[]; files: Arg[] } {
  const { operands } = options
  if (!script) return { scripts: [], files: operands }
  if (hasFlag(options, list(`${script.inline} ${script.fromFile}`))) {
    return { scripts: valuesOf(options, list(script.inline)), files: operands }
  }
  // macOS writes `sed -i ''`. A glob in the script's place may spill over into the files.
  const [first, ...others] = operands[0]?.text === '' && hasFlag(options, ['-i']) ? operands.slice(1) : operands
  return { scripts: first ? [first] : [], files: first?.glob ? [first, ...others] : others }
}

function isPlainText(isPlain: (text: string) => boolean): (arg: Arg) => boolean {
  return (arg) => isFixed(arg) && isPlain(arg.text)
}

function operandTouches(
  role: Program['operands'],
  operands: readonly Arg[],
  written: readonly Arg[],
  reach: Pick<Touch, 'deep' | 'skips'>,
): Touch[] {
  if (role === 'text') return []
  if (role !== 'copy' && role !== 'move') {
    const use = role === 'remove' ? 'edit' : role
    return [...operands.map((arg) => ({ arg, use, ...reach })), ...written.map((arg): Touch => ({ arg, use: 'edit' }))]
  }
  const sources = written.length > 0 ? [...operands] : operands.slice(0, -1)
  const targets = written.length > 0 ? written : operands.slice(-1)
  // A last word that expands to several names holds sources too.
  if (written.length === 0) sources.push(...targets.filter(({ glob }) => glob))
  return [
    ...sources.map((arg): Touch => ({ arg, use: role === 'move' ? 'edit' : 'read', deep: reach.deep })),
    ...targets.map((arg): Touch => ({ arg, use: 'edit', receives: sources })),
  ]
}

function hasSafeFlags(name: string, program: Program, options: Options, valued: readonly string[]): boolean {
  if (hasFlag(options, list(program.unsafe))) return false
  const isAbbreviated = (flag: string): boolean =>
    !valued.includes(flag) && valued.some((full) => abbreviates(flag, full))
  // Whether an abbreviation takes a value is beyond the table, and a suffix for sed's backup may be a path.
  if (name !== 'rg' && options.flags.some((flag) => isAbbreviated(flag.name))) return false
  if (name === 'sed')
    return options.flags.every(({ name, value }) => name !== '-/' && !(name.startsWith('--i') && value))
  if (name === 'date') return options.operands.every(({ text }) => text.startsWith('+'))
  if (name === 'wait') return options.flags.length === 0
  return name !== 'strings' || !options.operands.some(({ text }) => text.startsWith('@'))
}

/** A word that is unknown, or that a file's name could turn into a flag, might be one of the unsafe flags. */
function isSpeltOut(program: Program, args: readonly Arg[]): boolean {
  const isRisky = Boolean(program.unsafe ?? program.writing ?? program.inPlace ?? program.maxOperands)
  if (!isRisky) return true
  const mayBeFlag = (glob = ''): boolean => program.operands !== 'list' && /^[*?]/.test(glob)
  const spillsOver = (glob?: string): boolean => glob !== undefined && program.maxOperands !== undefined
  const checked = program.flagsFirst ? args.slice(0, 1) : args
  const isStrict = program.inPlace ?? program.writing ?? program.script?.isPlain ?? program.deep === true
  return checked.every(({ known, glob }) => known && !spillsOver(glob) && !(isStrict && mayBeFlag(glob)))
}

function removalsOf(program: Program, name: string, operands: readonly Arg[], deep: boolean): Arg[] {
  if (program.operands !== 'remove') return []
  return deep ? [...operands] : operands.filter(({ known, glob }) => glob !== undefined || (known && name === 'rmdir'))
}

/** What a recursive search leaves out, as far as its flags make that certain. */
function skipsOf(name: string, options: Options): Touch['skips'] {
  if (name === 'rg') {
    const widening = list('-. -u -g -t --hidden --unrestricted --glob --iglob --type --ignore-file')
    return hasFlag(options, widening) ? undefined : (entry) => entry.startsWith('.')
  }
  if (!name.endsWith('grep')) return undefined
  const globsOf = (flag: string): string[] => valuesOf(options, [flag]).map(({ text }) => text)
  const [included, excluded, excludedFolders] = [globsOf('--include'), globsOf('--exclude'), globsOf('--exclude-dir')]
  if (included.some((glob) => /[?[\\$`]/.test(glob)) || (included.length > 0 && excluded.length > 0)) return undefined
  const matches = (globs: string[], entry: string): boolean =>
    globs.some((glob) => matchesWildcard(glob, basename(entry)))
  return (entry, isFolder) =>
    isFolder
      ? matches(excludedFolders, entry)
      : matches(excluded, entry) || (included.length > 0 && !matches(included, entry))
}

function ddEffects(args: readonly Arg[]): Effects {
  const touches = args.flatMap(({ text, known }): Touch[] => {
    const arg = { ...literal(text.slice('if='.length)), known }
    return /^[io]f=/.test(text) ? [{ arg, use: text.startsWith('i') ? 'read' : 'edit' }] : []
  })
  return { kind: 'runs', touches }
}
