// What git would reach beyond the paths that a command names: another repository's config, and guarded files.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { git } from '../../base/git.ts'
import { ancestors, realPath } from '../../base/paths.ts'
import { describeUse, guardOf, guardsOf, waryGuard, workingFolders } from '../files.ts'
import type { Policy } from '../types.ts'
import { byRule, insist, nameRule, strictest, type Verdict } from '../verdict.ts'
import { type GitCommand, gitOptions, parseGit } from './git.ts'
import { hasFlag, valuesOf } from './options.ts'
import { type Arg, isFixed, list, programOf, type Step } from './step.ts'

const TIMEOUT_MS = 5000
const PATCH_FLAGS = list(
  '-p -u -U -L -c --patch --unified --cc --word-diff --patch-with-stat --patch-with-raw --binary',
)
const SUMMARY_FLAGS = list('--stat --numstat --shortstat --name-only --name-status --no-patch -s --quiet --raw')
/** Flags that choose which changes are shown, and so belong in our own question to git. */
const CHOOSING = /^(--(cached|staged|all|branches|tags|remotes|reflog|merge-base|root|follow|not)|-g|-\d+)$/

/** A repository nested in the project brings a config of its own, which can name programs for git to run. */
export function entersOtherRepository(step: Step, policy: Policy): boolean {
  if (programOf(step.args) !== 'git') return false
  const tops = workingFolders(policy).map((folder) => realPath(folder))
  return (foldersOf(step) ?? ['']).some((start) => {
    for (const folder of start ? ancestors(realPath(start)) : []) {
      const hasRepository = existsSync(join(folder, '.git'))
      const isBare = existsSync(join(folder, 'HEAD'))
      if (tops.includes(folder)) return isBare && !hasRepository
      if (hasRepository || isBare) return true
    }
    return true
  })
}

/** Asks git which files the command would print, if any file is guarded. */
export async function objectionToGit(step: Step, policy: Policy): Promise<Verdict | undefined> {
  const guard = programOf(step.args) === 'git' && waryGuard('read', policy)
  if (!guard) return undefined
  const command = parseGit(step.args.slice(1))
  if (!printsFiles(command)) return undefined
  const folders = foldersOf(step)
  const shown = folders && (await Promise.all(folders.map((folder) => filesShown(command, folder, policy))))
  if (!shown?.every((files) => files !== undefined)) {
    return insist(`It is unclear which files git would print, and ${nameRule(guard)} guards some.`, guard)
  }
  return strictest(
    shown.flat().map((path) => {
      const rule = guardOf(guardsOf('read', policy), [path], policy)
      return rule && byRule(`${describeUse('read', path, policy)} through git`, rule)
    }),
  )
}

function foldersOf({ args, folders }: Step): readonly string[] | undefined {
  const moves = valuesOf(parseGit(args.slice(1)).globals, ['-C'])
  if (!moves.every(isFixed)) return undefined
  return folders?.map((folder) => resolve(folder, ...moves.map(({ text }) => text)))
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
  const inquire = async (args: string[]): Promise<string | undefined> => {
    const result = await git(args, { cwd, env: policy.env, timeoutMs: TIMEOUT_MS })
    return result.ending === 'exited' && result.code === 0 && !result.truncated ? result.stdout : undefined
  }
  const isElsewhere = hasFlag(command.globals, ['--git-dir', '--work-tree'])
  if (isElsewhere || !command.args.every(({ known }) => known)) return undefined
  const top = (await inquire(['rev-parse', '--show-toplevel']))?.trimEnd()
  const { operands } = gitOptions(command)
  // Outside a repository, `git diff` compares plain files.
  if (!top || /^(blame|annotate)$/.test(command.subcommand)) return operands.map(({ text }) => resolve(cwd, text))
  const blobs = operands.filter(namesBlob).map(({ text }) => text.replace(/^(:\d)?[^:]*:/, ''))
  const named = blobs.map((path) => resolve(/^\.\.?\//.test(path) ? cwd : top, path))
  if (/^(show|cat-file)$/.test(command.subcommand) && blobs.length === operands.length && blobs.length > 0) return named
  const question = namesQuestion(command)
  const names = question && (await inquire(question))
  return names
    ?.split('\0')
    .flatMap((name) => (name.trim() ? [join(top, name.trim())] : []))
    .concat(named)
}

/** The command's own revisions and paths, asked for as names alone. None of its other flags is passed on. */
function namesQuestion(command: GitCommand): string[] | undefined {
  const { subcommand, args } = command
  const options = gitOptions(command)
  const operands = options.operands.map(({ text }) => text)
  const namesOnly = list('--name-only -z --no-ext-diff --no-textconv --no-renames --no-relative')
  if (subcommand === 'status') return ['diff', ...namesOnly, 'HEAD']
  if (subcommand === 'stash' && args[0]?.text === 'show')
    return [
      'stash',
      'show',
      ...namesOnly,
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
  return [subcommand, ...namesOnly, ...format, ...chosen, ...commits, ...paths]
}
