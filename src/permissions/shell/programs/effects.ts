// What one command does to files, by the table of well-known programs.

import { isHarmlessVariable } from '../matching.ts'
import { type Arg, isFixed, joinArgs, list, literal, mayExpandToFlag, programOf, type Step, unknown } from '../step.ts'
import { findEffects } from './find.ts'
import { gitEffects } from './git.ts'
import { hasAbbreviation, hasFlag, type Options, parseOptions, valuesOf } from './options.ts'
import { filesIn } from './scripts.ts'
import type { Omissions } from './searches.ts'
import { PROGRAMS, type Program, VERSION_QUERY } from './table.ts'

/** One argument that names files, and what the command does to them. */
export interface Touch extends Omissions {
  arg: Arg
  /** `list` shows names and sizes, but no text. */
  use: 'list' | 'read' | 'edit'
  /** Whether it reaches everything under a folder. */
  deep?: boolean
  followsLinks?: boolean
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
const LISTING: Partial<Program> = { operands: 'list', script: undefined, startsHere: true }
const UNKNOWN: Effects = { kind: 'runs', touches: [] }
const HARMLESS: Effects = { kind: 'reads', touches: [] }

export function effectsOf({ args, hasInput = false }: Step): Effects {
  const [name, ...rest] = args
  if (!name) return HARMLESS
  // Names from `find` or the like count as unknown words, unless they stand where the program expects files.
  const { touches } = effectsByName(programOf(args), rest, hasInput)
  const isLoose = (arg: Arg): boolean => arg.search !== undefined && !touches.some((touch) => touch.arg === arg)
  const words = rest.map((arg) => (isLoose(arg) ? unknown(arg.raw, 'input') : arg))
  const effects = effectsByName(programOf(args), words, hasInput)
  // `./cat` could be any program, so it needs approval. Its operands are still checked as if it were cat.
  return isFixed(name) && SYSTEM_PROGRAM.test(name.text) ? effects : { ...effects, kind: 'runs' }
}

export function effectsByName(name: string, args: readonly Arg[], hasInput: boolean): Effects {
  const words = args.every(isFixed) ? joinArgs(args) : ''
  if (VERSION_QUERY.test(`${name} ${words}`)) return HARMLESS
  if (name === 'command' && /^-[vV] /.test(words)) return HARMLESS
  if (name === 'set' && /^[-+][eux]+$|^(-[eux]+ )?[-+][eux]*o pipefail$/.test(words)) return HARMLESS
  if (name === 'export' && words && args.every(({ text }) => isHarmlessVariable(text.replace(/=.*/s, ''))))
    return HARMLESS
  if (name === 'find') return findEffects(args)
  if (name === 'git') return gitEffects(args)
  if (/^(ba|z|da)?sh$/.test(name)) return shellEffects(args)
  if (name === 'dd') return ddEffects(args)
  if (name === 'curl') return curlEffects(args)
  const program = PROGRAMS.get(name)
  if (!program) return { ...UNKNOWN, needsExactRule: NEED_EXACT_RULE.has(name) }
  if (name === 'rg' && args.some(({ text }) => text === '--files'))
    return tabledEffects({ ...program, ...LISTING }, args)
  // Unlike grep, ripgrep searches what it is fed before the folder.
  if (name === 'rg' && hasInput) return tabledEffects(program, [...args, literal('/dev/stdin')])
  return tabledEffects(program, name === 'jq' ? withoutNamedValues(args) : args)
}

function tabledEffects(program: Program, args: readonly Arg[]): Effects {
  const { script, reading, writing, maxOperands } = program
  const valued = valuedFlags(program)
  const options = parseOptions(args, valued, program.flagsFirst)
  const { scripts, files } = splitScript(options, script)
  const scriptFiles = valuesOf(options, list(script?.fromFile))
  const intricate = scripts.filter((arg) => script?.isPlain && !(isFixed(arg) && script.isPlain(arg.text)))
  const readByScripts = intricate.flatMap(({ text }) => filesIn(text).map(literal))
  const inPlace = hasFlag(options, list(program.inPlace))
  const applies = (flags?: string | true): boolean => flags === true || hasFlag(options, list(flags))
  const deep = applies(program.deep)
  const reach = { deep, followsLinks: deep && applies(program.follows), ...program.passesOver?.(options) }
  // A list of files may turn out to be empty.
  const startsHere = files.every(({ search }) => search) && (program.startsHere || (deep && script))
  const operands = startsHere ? [...files, literal('.')] : files

  const role = inPlace ? 'edit' : program.operands
  const written = [...valuesOf(options, list(writing)), ...operands.slice(maxOperands ?? operands.length)]
  const touches: Touch[] = [
    ...operandTouches(role, operands.slice(0, maxOperands), written, reach),
    ...[...valuesOf(options, list(reading)), ...scriptFiles, ...readByScripts].map(
      (arg): Touch => ({ arg, use: 'read' }),
    ),
  ]
  const hasPlainScript = !script?.isPlain || (scriptFiles.length === 0 && intricate.length === 0)
  const isUnderstood = hasPlainScript && hasSafeFlags(program, options, valued) && isSpeltOut(program, args)
  const kind = program.kind ?? (written.length > 0 ? 'runs' : inPlace ? 'edits' : 'reads')
  // Without `-r`, rm can empty a folder only through a glob.
  const removes = role === 'remove' ? operands.filter(({ glob }) => deep || glob) : []
  return { kind: isUnderstood ? kind : 'runs', touches, removes }
}

/** The scripts that these arguments give to a program such as sed. */
export function scriptsOf(name: string, args: readonly Arg[]): Arg[] {
  const program = PROGRAMS.get(name)
  return program ? splitScript(parseOptions(args, valuedFlags(program)), program.script).scripts : []
}

function valuedFlags({ valued, reading, writing, script }: Program): string[] {
  return [valued, reading, writing, script?.inline, script?.fromFile].flatMap((flags) => list(flags))
}

/** Drops each `--arg name value`. */
function withoutNamedValues(args: readonly Arg[]): Arg[] {
  const kept: Arg[] = []
  let skipped = 0
  for (const arg of args) {
    if (skipped === 0 && /^--arg(json)?$/.test(arg.text)) skipped = 2
    else if (skipped > 0 && isFixed(arg)) skipped--
    else kept.push(arg)
  }
  return kept
}

function splitScript(options: Options, script: Program['script']): { scripts: Arg[]; files: Arg[] } {
  const { operands } = options
  if (!script) return { scripts: [], files: operands }
  if (hasFlag(options, list(`${script.inline} ${script.fromFile}`))) {
    return { scripts: valuesOf(options, list(script.inline)), files: operands }
  }
  // macOS writes `sed -i ''`. A glob in the script's place may spill over into the files.
  const [first, ...others] = operands[0]?.text === '' && hasFlag(options, ['-i']) ? operands.slice(1) : operands
  return { scripts: first ? [first] : [], files: first?.known && !isFixed(first) ? [first, ...others] : others }
}

function operandTouches(
  role: Program['operands'],
  operands: readonly Arg[],
  written: readonly Arg[],
  reach: Pick<Touch, 'deep' | 'followsLinks'> & Omissions,
): Touch[] {
  if (role === 'text') return written.map((arg) => ({ arg, use: 'edit' }))
  if (role !== 'copy' && role !== 'move') {
    const use = role === 'remove' ? 'edit' : role
    return [...operands.map((arg) => ({ arg, use, ...reach })), ...written.map((arg): Touch => ({ arg, use: 'edit' }))]
  }
  const sources = written.length > 0 ? [...operands] : operands.slice(0, -1)
  const targets = written.length > 0 ? written : operands.slice(operands.at(-1)?.search ? -2 : -1)
  // A last word that expands to several names holds sources too, and one that expands to none is no target.
  if (written.length === 0) sources.push(...targets.filter((arg) => !isFixed(arg)))
  return [
    ...sources.map((arg): Touch => ({ arg, use: 'read', ...reach })),
    ...(role === 'move' ? sources : []).map((arg): Touch => ({ arg, use: 'edit', ...reach })),
    ...targets.map((arg): Touch => ({ arg, use: 'edit', deep: reach.deep, receives: sources })),
  ]
}

function hasSafeFlags(program: Program, options: Options, valued: readonly string[]): boolean {
  return (
    !hasFlag(options, list(program.unsafe)) &&
    !hasAbbreviation(options, valued) &&
    (program.requires?.(options) ?? true)
  )
}

/** A word that is unknown, or that a file's name could turn into a flag, might be one of the unsafe flags. */
function isSpeltOut(program: Program, args: readonly Arg[]): boolean {
  if (program.maxOperands !== undefined) return args.every(isFixed)
  if (!program.unsafe && !program.writing && !program.reading) return true
  const hasRiskyFlags =
    program.operands !== 'list' && Boolean(program.writing ?? program.script?.isPlain ?? program.deep === true)
  const distrustsGlobs = hasRiskyFlags || program.operands === 'text'
  const checked = program.flagsFirst ? args.slice(0, 1) : args
  return checked.every((arg) => arg.known && !(distrustsGlobs && mayExpandToFlag(arg)))
}

/** The files that curl would send. */
function curlEffects(args: readonly Arg[]): Effects {
  const touches = args.flatMap((arg, index): Touch[] => {
    const isUpload = /^(-T|--upload-file)$/.test(args[index - 1]?.text ?? '')
    const path = isUpload ? arg.text : /^(?:-[dF]|\w+=)?@([^;]+)|^file:\/\/(.+)/.exec(arg.text)?.slice(1).join('')
    return path ? [{ arg: { ...literal(path), known: arg.known }, use: 'read' }] : []
  })
  return { kind: 'runs', touches }
}

function ddEffects(args: readonly Arg[]): Effects {
  const touches = args.flatMap(({ text, known }): Touch[] => {
    const arg = { ...literal(text.slice('if='.length)), known: known && !text.includes('=~') }
    return /^[io]f=/.test(text) ? [{ arg, use: text.startsWith('i') ? 'read' : 'edit' }] : []
  })
  return { kind: 'runs', touches }
}

/** Running a file counts as reading it, since the shell's errors quote its lines. */
function shellEffects(args: readonly Arg[]): Effects {
  const options = parseOptions(args, ['-o'], true)
  const scripts = hasFlag(options, ['-c', '-s']) ? [] : options.operands.slice(0, 1)
  return { kind: 'runs', touches: scripts.filter(({ known }) => known).map((arg) => ({ arg, use: 'read' })) }
}
