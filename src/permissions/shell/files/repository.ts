// What the permission check needs to know of a git repository.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { git } from '../../../base/git.ts'
import { ancestors, realPath } from '../../../base/paths.ts'
import { readText } from '../../../setup/reading/files.ts'
import { workingFolders } from '../../paths/judge.ts'
import type { Policy } from '../../types.ts'
import { parseGit } from '../programs/git.ts'
import { valuesOf } from '../programs/options.ts'
import { type Folders, isFixed, type Step } from '../step.ts'
import { mayBeMisread } from './locate.ts'

const TIMEOUT_MS = 5000
/** Settings that have even `git status` or `git diff` run a program, or that bring in more settings. */
const NAMES_PROGRAM =
  /\[\s*include|\b(fsmonitor|external|command|textconv|clean|smudge|process|program)\s*=(?![ \t]*(true|false|git-lfs [\w% -]+)[ \t]*$)/im

/** What git prints, or `undefined` if it fails. */
export async function askGit(args: readonly string[], cwd: string, policy: Policy): Promise<string | undefined> {
  if (hasUntrustedConfig(policy)) return undefined
  const result = await git(args, { cwd, env: policy.env, timeoutMs: TIMEOUT_MS })
  return result.ending === 'exited' && result.code === 0 && !result.truncated ? result.stdout : undefined
}

export async function askGitForNames(
  args: readonly string[],
  cwd: string,
  policy: Policy,
): Promise<string[] | undefined> {
  return (await askGit(args, cwd, policy))?.split('\0').flatMap((name) => name.trim() || [])
}

/** What `git ls-files` would hand to another command. */
export async function trackedPaths(
  pathspecs: readonly string[],
  folders: Folders,
  policy: Policy,
): Promise<string[] | undefined> {
  const [folder] = folders?.length === 1 ? folders : []
  const names = folder && (await askGitForNames(['ls-files', '-z', '--', ...pathspecs], folder, policy))
  return folder && names && !names.some(mayBeMisread) ? names.map((name) => join(folder, name)) : undefined
}

/** Those of the files under a folder that ripgrep would pass over, because git ignores them. */
export async function ignoredUnder(folder: string, paths: readonly string[], policy: Policy): Promise<string[]> {
  const folders = new Set(paths.flatMap((path) => ancestors(path)))
  if ([...folders].some((each) => existsSync(join(each, '.ignore')) || existsSync(join(each, '.rgignore')))) return []
  const ignored = (await askGit(['check-ignore', '--', folder, ...paths], folder, policy))?.split('\n') ?? []
  // A folder that the command names is searched, ignored or not.
  return ignored.includes(folder) ? [] : ignored
}

/** A repository that arrived whole, as in an archive, brings a config that someone else wrote. */
export function hasUntrustedConfig({ trusted, places }: Policy): boolean {
  return !trusted && NAMES_PROGRAM.test(readText(join(places.projectRoot, '.git/config'), []) ?? '')
}

/** A repository nested in the project brings a config of its own, which can name programs for git to run. */
export function entersOtherRepository(step: Step, policy: Policy): boolean {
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

/** Where a git command works. */
export function foldersOf({ args, folders }: Step): Folders {
  const moves = valuesOf(parseGit(args.slice(1)).globals, ['-C'])
  if (!moves.every(isFixed)) return undefined
  return folders?.map((folder) => resolve(folder, ...moves.map(({ text }) => text)))
}
