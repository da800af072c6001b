// What stays known about the folder and the variables as a script branches and joins.
import { isAbsolute, resolve } from 'node:path'
import { MAX_PATH_LENGTH } from '../../paths/judge.ts'
import { parseOptions } from '../programs/options.ts'
import { type Arg, type Folders, isFixed, literal, programOf, unknown } from '../step.ts'

/** Where, and by which shell, a command line is run. */
export interface Start {
  cwd: string
  home: string
  isZsh?: boolean
}

/** What is known at one point of a script. */
export interface Scope {
  folders: Folders
  /** `HOME` and `PWD` among them, unless the script may change those. */
  values: ReadonlyMap<string, Arg>
  /** Only a variable that the command line sets in one place keeps a known value. */
  isSetOnce(name: string): boolean
  /** False if the script may change what globs match. */
  globsAsUsual: boolean
}

/** The scope after a command, if it succeeds and if it fails. */
export interface Outcome {
  ok: Scope
  failed: Scope
}

const MAX_FOLDERS = 8
const MAX_VALUES = 100
const MAX_VALUE_LENGTH = 10_000
const ASSIGNING = /\b(\w+)(?:\+?=|:=|\[)|\b(?:for|select)\s+(\w+)/g
/** After any of these, a variable's value or its splitting may not be what it seems. */
const UNSETTLING = /\b(IFS|declare|typeset|eval|source|read|printf\s+-v|mapfile|readarray|getopts|unset|let)\b/
const READ_LOOP = /\bwhile +(?:IFS= +)?read +(?:-r +)?(\w+) *(?=[;\n])/g
const GLOB_OPTIONS = /\b(dotglob|globstar|nocaseglob|GLOBIGNORE|setopt)\b/

export function startingScope(commandLine: string, { cwd, home, isZsh }: Start): Scope {
  // A loop that reads lines sets one variable, as `for` does.
  const text = commandLine.replace(READ_LOOP, 'for $1')
  const assignments = new Map<string, number>()
  for (const [, assigned, looped] of text.matchAll(ASSIGNING)) {
    const name = assigned ?? looped ?? ''
    assignments.set(name, (assignments.get(name) ?? 0) + 1)
  }
  const values = new Map<string, Arg>()
  if (!assignments.has('HOME')) values.set('HOME', literal(home))
  if (!assignments.has('PWD') && !assignments.has('CDPATH')) values.set('PWD', literal(cwd))
  const isSettled = assignments.size > 0 && !UNSETTLING.test(text)
  return {
    folders: [cwd],
    values,
    isSetOnce: (name) => isSettled && assignments.get(name) === 1 && !/^(PWD|OLDPWD|_)$/.test(name),
    // In zsh `**` always reaches any depth.
    globsAsUsual: !GLOB_OPTIONS.test(commandLine) && !(isZsh && commandLine.includes('**')),
  }
}

export function settled(scope: Scope): Outcome {
  return { ok: scope, failed: scope }
}

export function either(first: Scope, second: Scope): Scope {
  if (first === second) return first
  const folders = first.folders && second.folders && [...new Set([...first.folders, ...second.folders])]
  const values = new Map([...first.values].filter(([name, value]) => second.values.get(name) === value))
  return { ...first, folders: folders && folders.length <= MAX_FOLDERS ? folders : undefined, values }
}

/** The scope whether or not the command succeeded. */
export function afterwards({ ok, failed }: Outcome): Scope {
  return either(ok, failed)
}

export function withValue(scope: Scope, name: string, value: Arg): Scope {
  if (scope.values.size >= MAX_VALUES && !scope.values.has(name)) return scope
  const isKept = scope.isSetOnce(name) && value.text.length <= MAX_VALUE_LENGTH
  return { ...scope, values: new Map(scope.values).set(name, isKept ? value : unknown(`$${name}`)) }
}

/** In `find … | while read name`, the variable stands for the files that are found. */
export function withLinesRead(scope: Scope, command: string, input: Arg | undefined): Scope {
  const [loop] = input?.search ? command.matchAll(READ_LOOP) : []
  return input && loop?.[1] && loop.index === 0 ? withValue(scope, loop[1], input) : scope
}

/** A child shell sees only exported variables, so none of the script's own counts as known there. */
export function inChildShell(scope: Scope): Scope {
  return { ...scope, values: new Map([...scope.values].filter(([name]) => name === 'HOME' || name === 'PWD')) }
}

/** After `cd`, `pushd` or `popd` has succeeded. */
export function afterMove(args: readonly Arg[], scope: Scope): Scope {
  const { flags, operands } = parseOptions(args.slice(1), [])
  const target = operands[0] ?? (programOf(args) === 'cd' ? scope.values.get('HOME') : undefined)
  if (!target || !isFixed(target) || flags.length > 0 || /^[-+]/.test(target.text) || !scope.values.has('PWD')) {
    return { ...scope, folders: undefined }
  }
  const starts = isAbsolute(target.text) ? ['/'] : scope.folders
  const folders = starts?.map((folder) => resolve(folder, target.text))
  return { ...scope, folders: folders?.every(({ length }) => length <= MAX_PATH_LENGTH) ? folders : undefined }
}
