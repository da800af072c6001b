// The vocabulary of the shell check: a command line becomes steps, and a step's words become args.

/** One word of a command, as the program will receive it. */
export interface Arg {
  /** The value if it is known, or else the word as written, without quotes. */
  text: string
  /** As written. */
  raw: string
  /** False when it depends on something that only running would tell. It may then be any number of words. */
  known: boolean
  /** For a word that the shell matches against file names: `*` and `?`, with other special characters escaped. */
  glob?: string
  /** For a word that stands for what `find` or the like finds. */
  search?: Search
  /** A fresh temporary name, a word read from another program, or the variable of a loop over a glob. */
  source?: 'mktemp' | 'input' | 'loop'
}

export interface Search {
  starts: string[]
  enters(folder: string): boolean
  keeps(name: string, isFile: boolean): boolean
  /** For `git ls-files`, its paths. Git can tell more exactly than the search. */
  tracked?: string[]
}

/** The folders that the shell may be in, or `undefined` if it could be anywhere. */
export type Folders = readonly string[] | undefined

/** One simple command, or a piece of syntax with an effect of its own. */
export interface Step {
  text: string
  /** The program and its arguments, without wrappers such as `timeout`. Empty for an assignment or a redirect alone. */
  args: Arg[]
  /** The same with each wrapper still on, outermost first. */
  wrapped: Arg[][]
  folders: Folders
  assignments: { name: string; raw: string }[]
  /** Variables that it reads and that the command line did not set. */
  variables: string[]
  redirects: { use: 'read' | 'edit'; arg: Arg }[]
  /** Whether a pipe or a redirect feeds it. */
  hasInput?: boolean
  /** Started by another step, such as `bash -c`, whose approval covers it. Objections still count. */
  launched: boolean
  /** The program that is given this step as its arguments, such as `sudo` or `uv`. */
  runner?: string
  /** It runs something that cannot be named. */
  undetermined?: boolean
  /** It can change what other steps mean, as a function or `${a:=b}` does, so no pattern can approve it. */
  intricate?: boolean
}

export function literal(text: string): Arg {
  return { text, raw: text, known: true }
}

export function unknown(text: string, source?: Arg['source']): Arg {
  return { text, raw: text, known: false, source }
}

export function searched(search: Search): Arg {
  return { ...literal('{}'), source: 'input', search }
}

export function isFixed(arg: Arg): boolean {
  return arg.known && !arg.glob && !arg.search
}

/** A glob such as `*` would match a file named `--delete`. */
export function mayExpandToFlag({ glob = '' }: Arg): boolean {
  return /^[*?-]/.test(glob)
}

/** Whether every expansion in it is quoted, so that the shell does not split it. */
export function isOneWord({ raw }: Arg): boolean {
  return raw !== '' && !/[$`*?]/.test(raw.replace(/"[^"@]*"/g, ''))
}

/** The program's name without its folder, or zsh's `=` for it. In lower case, since macOS finds `RM` too. */
export function programOf(args: readonly Arg[]): string {
  const text = args[0]?.text ?? ''
  return text.slice(text.lastIndexOf('/') + 1 || (text.startsWith('=') ? 1 : 0)).toLowerCase()
}

export function joinArgs(args: readonly Arg[]): string {
  return args.map(({ text }) => text).join(' ')
}

/** Splits a list written as one string, which keeps the tables of programs and flags short. */
export function list(words = ''): string[] {
  return words.match(/\S+/g) ?? []
}
