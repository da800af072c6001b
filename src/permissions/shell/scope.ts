// What stays known about the folder and the variables as a script branches and joins.
import { type Arg, literal } from './step.ts'
import type { Scope } from './words.ts'

/** The scope after a command, if it succeeds and if it fails. */
export interface Outcome {
  ok: Scope
  failed: Scope
}

const MAX_FOLDERS = 8
/** After any of these, a variable's value, its splitting or a function's name may not be what it seems. */
const UNSETTLING = /\b(IFS|declare|typeset|eval|source|readonly|read|printf\s+-v|mapfile|readarray|unset)\b/

export function startingScope(commandLine: string, cwd: string, home: string): Scope {
  const values = new Map<string, Arg>()
  if (mentions('HOME', commandLine) === 0) values.set('HOME', literal(home))
  if (!/(?<![${\w])(PWD|CDPATH)\b/.test(commandLine)) values.set('PWD', literal(cwd))
  return { folders: [cwd], values }
}

export function settled(scope: Scope): Outcome {
  return { ok: scope, failed: scope }
}

export function either(first: Scope, second: Scope): Scope {
  if (first === second) return first
  const folders = first.folders && second.folders && [...new Set([...first.folders, ...second.folders])]
  const values = new Map([...first.values].filter(([name, value]) => second.values.get(name) === value))
  return { folders: folders && folders.length <= MAX_FOLDERS ? folders : undefined, values }
}

/** A value counts as known only if the command line sets that variable in one place. */
export function withValue(scope: Scope, name: string, value: Arg, commandLine: string): Scope {
  const values = new Map(scope.values)
  const isSure = !UNSETTLING.test(commandLine) && mentions(name, commandLine) === 1 && !/^(PWD|_)$/.test(name)
  values.set(name, isSure ? value : { text: `$${name}`, raw: `$${name}`, known: false })
  return { ...scope, values }
}

/** How often a name stands where it could be assigned to. */
function mentions(name: string, commandLine: string): number {
  if (!/^\w+$/.test(name) || !commandLine.includes(name)) return 0
  const assigning = new RegExp(`\\b${name}(\\+?=|:=|\\[)|\\b(for|select|getopts \\S+)\\s+${name}\\b`, 'g')
  return commandLine.match(assigning)?.length ?? 0
}
