// What a recursive search leaves out, as far as its flags make that certain.
import type { Skips } from '../../paths/guarded-files.ts'
import { matchesWildcard } from '../../patterns.ts'
import { type Arg, list } from '../step.ts'
import { hasFlag, type Options, valuesOf } from './options.ts'

export interface Omissions {
  /** Entries of a folder that the command passes over. */
  skips?: Skips
  obeysGitignore?: boolean
}

const NOT_A_SIMPLE_GLOB = /[?[\\$`{/]/

export function grepOmissions(options: Options): Omissions {
  const globsOf = (flag: string): string[] => valuesOf(options, [flag]).map(({ text }) => text)
  const [included, excluded] = [globsOf('--include').flatMap(withoutBraces), globsOf('--exclude')]
  // With both, the last flag that matches a name wins.
  const isClear = !included.some((glob) => NOT_A_SIMPLE_GLOB.test(glob)) && included.length * excluded.length === 0
  return { skips: isClear ? skipping(included, excluded, globsOf('--exclude-dir')) : undefined }
}

export function ripgrepOmissions(options: Options): Omissions {
  const globs = valuesOf(options, ['-g', '--glob']).flatMap(({ text }) => withoutBraces(text))
  if (hasFlag(options, list('--iglob --glob-case-insensitive --ignore-file'))) return {}
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))
  const included = globs.filter((glob) => !glob.startsWith('!')).map((glob) => glob.replace(/^\*\*\//, ''))
  if (included.length > 0)
    return included.some((glob) => NOT_A_SIMPLE_GLOB.test(glob)) ? {} : { skips: skipping(included, [], []) }
  // A type brings in its hidden files, and `.env` counts as shell.
  const isCodeType = ({ text }: Arg): boolean => /^(ts|js|py|go|rust|java|c|cpp|md|css|html)$/.test(text)
  const seesHidden =
    hasFlag(options, list('-. -u --hidden --unrestricted --type-add')) ||
    !valuesOf(options, ['-t', '--type']).every(isCodeType)
  const skipsByName = skipping([], excluded, excluded)
  return {
    skips: (name, isFolder) => (!seesHidden && name.startsWith('.')) || skipsByName(name, isFolder),
    obeysGitignore: !options.flags.some(({ name }) => /^(-u|--unrestricted|--no-ignore.*)$/.test(name)),
  }
}

/** `*.{ts,js}` is `*.ts` and `*.js`. */
function withoutBraces(glob: string): string[] {
  const [, start, choices] = /^([^{]*)\{([\w,]+)\}$/.exec(glob) ?? []
  return choices?.split(',').map((choice) => start + choice) ?? [glob]
}

function skipping(included: readonly string[], excluded: readonly string[], excludedFolders: readonly string[]): Skips {
  const matches = (globs: readonly string[], name: string): boolean => globs.some((glob) => matchesWildcard(glob, name))
  return (name, isFolder) =>
    isFolder
      ? matches(excludedFolders, name)
      : matches(excluded, name) || (included.length > 0 && !matches(included, name))
}
