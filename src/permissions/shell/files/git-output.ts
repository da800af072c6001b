// Keeps git from printing guarded files, by asking it first which files a command would print.
import { join, resolve } from 'node:path'
import { describeUse, guardOf, guardsOf, usersGuards } from '../../paths/judge.ts'
import type { Policy } from '../../types.ts'
import { byRule, insist, nameRule, strictest, type Verdict } from '../../verdict.ts'
import { type GitCommand, gitOptions, parseGit } from '../programs/git.ts'
import { hasFlag, valuesOf } from '../programs/options.ts'
import { type Arg, list, programOf, type Step } from '../step.ts'
import { askGit, askGitForNames, foldersOf } from './repository.ts'

const PATCH_FLAGS = list(
  '-p -u -U -L -c --patch --unified --cc --word-diff --patch-with-stat --patch-with-raw --binary',
)
const SUMMARY_FLAGS = list('--stat --numstat --shortstat --name-only --name-status --no-patch -s --quiet --raw')
/** Flags that choose which changes are shown, and so belong in our own query to git. */
const CHOOSING = /^(--(cached|staged|all|branches|tags|remotes|reflog|merge-base|root|follow|not)|-g|-\d+)$/

const NAMES_ONLY = list('--name-only -z --no-ext-diff --no-textconv --no-renames --no-relative')
const EVER_TRACKED = [
  list('ls-files -z --full-name :/'),
  ['log', ...NAMES_ONLY, ...list('--all --reflog -m --diff-filter=A --format=')],
]

/** `steps` are those of the whole command line. */
export async function objectionToGit(step: Step, steps: readonly Step[], policy: Policy): Promise<Verdict | undefined> {
  const [guard] = programOf(step.args) === 'git' ? usersGuards('read', policy) : []
  if (!guard) return undefined
  const command = parseGit(step.args.slice(1))
  if (!printsFiles(command)) return undefined
  const unclear = insist(`It is unclear which files git would print, and ${nameRule(guard)} guards some.`, guard)
  const [folder, ...others] = foldersOf(step) ?? []
  if (!folder || hasFlag(command.globals, ['--git-dir', '--work-tree'])) return unclear

  const objectionTo = (path: string): Verdict | undefined => {
    const rule = guardOf(guardsOf('read', policy), [path], policy)
    return rule && byRule(`${describeUse('read', path, policy)} through git`, rule)
  }
  const verdicts = [folder, ...others].map(async (cwd) => {
    const staged = await pathsFrom(steps.slice(0, steps.indexOf(step)).flatMap(stagingQueries), cwd, policy)
    const shown = await filesShown(command, cwd, policy)
    if (shown && staged) return strictest([...shown, ...staged].map(objectionTo))
    // A repository cannot print a file that it has never held.
    const looksBeyond = hasFlag(gitOptions(command), ['--untracked', '--no-index'])
    const held = staged && !looksBeyond ? await pathsFrom(EVER_TRACKED, cwd, policy) : undefined
    return held && ![...held, ...(staged ?? [])].some(objectionTo) ? undefined : unclear
  })
  return strictest(await Promise.all(verdicts))
}

/** The files that git names in answer to all of these, or `undefined` if it fails. */
async function pathsFrom(queries: readonly string[][], cwd: string, policy: Policy): Promise<string[] | undefined> {
  if (queries.length === 0) return []
  const top = await topOf(cwd, policy)
  const answers = await Promise.all(queries.map((query) => askGitForNames(query, cwd, policy)))
  return top && answers.every((names) => names !== undefined)
    ? answers.flat().map((name) => join(top, name))
    : undefined
}

async function topOf(cwd: string, policy: Policy): Promise<string | undefined> {
  return (await askGit(['rev-parse', '--show-toplevel'], cwd, policy))?.trimEnd()
}

/** The git calls that list what this step would stage or commit, since a later step could print that. */
function stagingQueries({ args }: Step): string[][] {
  if (programOf(args) !== 'git') return []
  const command = parseGit(args.slice(1))
  const options = gitOptions(command)
  const changed = list('ls-files -z --full-name --modified')
  if (command.subcommand === 'commit') {
    return [['diff', '--cached', ...NAMES_ONLY], ...(hasFlag(options, ['-a', '--all']) ? [[...changed, ':/']] : [])]
  }
  if (command.subcommand !== 'add') return []
  const { operands } = options
  const paths = operands.length > 0 && operands.every(({ known }) => known) ? operands.map(({ text }) => text) : [':/']
  const ignoring = hasFlag(options, ['-f', '--force']) ? [] : ['--exclude-standard']
  const untracked = hasFlag(options, ['-u', '--update']) ? [] : ['--others', ...ignoring]
  return [[...changed, ...untracked, '--', ...paths]]
}

function printsFiles(command: GitCommand): boolean {
  const options = gitOptions(command)
  const has = (names: string[]): boolean => options.flags.some(({ name }) => names.includes(name))
  if (/^(grep|blame|annotate|cat-file|archive|format-patch)$/.test(command.subcommand)) return true
  if (command.subcommand === 'status') return hasFlag(options, ['-v', '--verbose'])
  if (command.subcommand === 'stash' && !/^(show|list)$/.test(command.args[0]?.text ?? '')) return false
  if (!/^(diff(-\w+)?|show|log|whatchanged|reflog|stash|range-diff)$/.test(command.subcommand)) return false
  if (hasFlag(options, PATCH_FLAGS)) return true
  if (command.subcommand === 'show' && options.operands.some(namesBlob)) return true
  return /^(diff|show|range-diff)$/.test(command.subcommand) && !has(SUMMARY_FLAGS)
}

function namesBlob({ text }: Arg): boolean {
  return /^[^:]*:[^(!^]/.test(text)
}

/** `undefined` if it cannot be told. */
async function filesShown(command: GitCommand, cwd: string, policy: Policy): Promise<string[] | undefined> {
  if (!command.args.every(({ known, search }) => known && !search)) return undefined
  const top = await topOf(cwd, policy)
  const { operands } = gitOptions(command)
  // Outside a repository, `git diff` compares plain files.
  if (!top || /^(blame|annotate)$/.test(command.subcommand)) return operands.map(({ text }) => resolve(cwd, text))
  const blobs = operands.filter(namesBlob).map(({ text }) => text.replace(/^(:\d)?[^:]*:/, ''))
  const named = blobs.map((path) => resolve(/^\.\.?\//.test(path) ? cwd : top, path))
  if (/^(show|cat-file)$/.test(command.subcommand) && blobs.length === operands.length && blobs.length > 0) return named
  const query = namesQuery(command)
  return query && (await askGitForNames(query, cwd, policy))?.map((name) => join(top, name)).concat(named)
}

/** A git call that lists the files which the command would print. It gets only the command's revisions and paths. */
function namesQuery(command: GitCommand): string[] | undefined {
  const { subcommand, args } = command
  const options = gitOptions(command)
  const operands = options.operands.map(({ text }) => text)
  if (subcommand === 'status') return ['diff', ...NAMES_ONLY, 'HEAD']
  if (subcommand === 'stash' && args[0]?.text === 'show')
    return [
      'stash',
      'show',
      ...NAMES_ONLY,
      '--include-untracked',
      ...operands.slice(1).filter((name) => !name.startsWith('-')),
    ]
  if (subcommand === 'grep') {
    const places = hasFlag(options, ['-e', '-f']) ? operands : operands.slice(1)
    const untracked = hasFlag(options, ['--untracked', '--no-index']) ? ['--others'] : []
    return ['ls-files', '-z', '--full-name', '--cached', ...untracked, '--error-unmatch', '--', ...places]
  }
  if (!/^(diff|show|log)$/.test(subcommand) || hasFlag(options, ['-L', '--full-diff'])) return undefined
  const separator = args.findIndex(({ text }) => text === '--')
  const paths = separator < 0 ? [] : args.slice(separator).map(({ text }) => text)
  const revisions = operands.slice(0, operands.length - Math.max(0, paths.length - 1))
  const choosing = args.slice(0, separator < 0 ? undefined : separator).filter(({ text }) => CHOOSING.test(text))
  const counts = valuesOf(options, ['-n', '--max-count']).map(({ text }) => `--max-count=${text}`)
  // With a filter that we do not pass on, a count would pick other commits.
  const isFiltered = options.flags.some(({ name }) => !/^-([\dnpu]|-(patch|oneline|stat|max-count|all))$/.test(name))
  const chosen = [...choosing.map(({ text }) => text), ...counts].filter((flag) => !isFiltered || !/\d$/.test(flag))
  // Git prints a blob that is named by its hash, whatever the flags say.
  const commits =
    subcommand === 'show'
      ? revisions.map((name) => (/^[\da-f]{4,}$/.test(name) ? `${name}^{commit}` : name))
      : revisions
  const format = subcommand === 'diff' ? [] : ['--format=', '-m']
  return [subcommand, ...NAMES_ONLY, ...format, ...chosen, ...commits, ...paths]
}
