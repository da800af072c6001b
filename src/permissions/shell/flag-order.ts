// A rule against `rm -rf *` is meant for `rm -fr x` and `rm x -r --force` too.
import { wordPattern } from '../patterns.ts'
import { PROGRAMS } from './programs/table.ts'
import { type Arg, list } from './step.ts'

/** Other spellings of the flags that deny rules most often name. */
const SYNONYMS = new Map<string, Record<string, string>>([
  ['rm', { '-R': '-r', '--recursive': '-r', '--force': '-f' }],
  ['git push', { '--force': '-f', '--delete': '-d' }],
  ['git clean', { '--force': '-f' }],
  ['git commit', { '--no-verify': '-n' }],
])
/** A longer word is more likely one flag, as in `find -delete`. */
const CLUSTER = /^-[a-z]{2,4}$/i

/**
 * The command with its flags written as the pattern writes them, if it begins with the pattern's words and has all of
 * the pattern's flags somewhere. A pattern without a wildcard is exact, and is left alone.
 */
export function withFlagsAsIn(specifier: string, args: readonly Arg[]): string | undefined {
  const [, start, flags] =
    /^((?:[^\s*-][^\s*]* )+)(-[\w-]+(?: -[\w-]+)*)(?=\*| .*\*)/.exec(wordPattern(specifier)) ?? []
  if (!start || !flags) return undefined
  const command = list(start)
  const words = args.map(({ text }) => text)
  if (command.some((word, index) => word !== words[index])) return undefined

  const rest = words.slice(command.length)
  const end = endOfFlags(command, rest)
  const isFlag = (word: string, index: number): boolean => index < end && word.startsWith('-')
  const synonyms = SYNONYMS.get(start.trim())
  const given = singleFlags(rest.filter(isFlag), synonyms)
  if (!singleFlags(list(flags), synonyms).every((flag) => given.includes(flag))) return undefined
  return [...command, flags, ...rest.filter((word, index) => word !== '--' && !isFlag(word, index))].join(' ')
}

/**
 * After the first operand of `python` or `git`, flags are a script's or a subcommand's. So they count there only if the
 * pattern names the subcommand, or the program is known to take flags anywhere.
 */
function endOfFlags([name = '', ...subcommand]: readonly string[], words: readonly string[]): number {
  const program = PROGRAMS.get(name)
  const takesThemAnywhere = subcommand.length > 0 || (program ? !program.flagsFirst : /^(curl|wget|find)$/.test(name))
  const end = words.findIndex((word) => word === '--' || !(takesThemAnywhere || word.startsWith('-')))
  return end < 0 ? words.length : end
}

function singleFlags(words: readonly string[], synonyms: Record<string, string> = {}): string[] {
  return words
    .flatMap((word) => (CLUSTER.test(word) ? [...word.slice(1)].map((letter) => `-${letter}`) : word))
    .map((flag) => synonyms[flag] ?? flag)
}
