// A git worktree for an agent to work in. It is removed only if it is exactly as it was made.
import { cpSync, lstatSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { UserError } from '../../base/errors.ts'
import { git } from '../../base/git.ts'
import { realPath } from '../../base/paths.ts'
import type { RunResult } from '../../base/process.ts'
import { statOf } from '../../setup/reading/files.ts'
import type { Places } from '../../setup/types.ts'

export interface Worktree {
  path: string
  branch: string
  /** Resolves to whether it was removed. */
  removeIfUntouched(): Promise<boolean>
}

/** Runs git in one folder. */
type Git = (...args: string[]) => Promise<RunResult>

const VALID_NAME = /^\w[\w.-]{0,63}(\/\w[\w.-]{0,63}){0,3}$/

/** A worktree or branch of that name that is already there is used as it is, and never removed. */
export async function createWorktree(
  name: string,
  { projectRoot }: Places,
  env: Env,
  mayCopy: (source: string, target: string) => boolean,
): Promise<Worktree> {
  if (!VALID_NAME.test(name))
    throw new UserError(`"${name}" cannot name a worktree. Use letters, digits, dots, hyphens and underscores.`)
  const folderName = name.replaceAll('/', '+')
  const path = join(projectRoot, '.claude', 'worktrees', folderName)
  const branch = `worktree-${folderName}`
  const kept = { path, branch, removeIfUntouched: async () => false }
  if (statOf(join(path, '.git'))) return kept

  const inProject = gitIn(projectRoot, env)
  const base = (await commitOf(inProject, 'refs/remotes/origin/HEAD')) ?? (await commitOf(inProject, 'HEAD'))
  if (!base) throw new UserError(`A worktree needs a git repository with a commit, and ${projectRoot} is none.`)
  const isNewBranch = !(await commitOf(inProject, `refs/heads/${branch}`))
  hideFromGit(dirname(path))
  await must(
    inProject('worktree', 'add', '--no-checkout', ...(isNewBranch ? ['-b', branch, path, base] : [path, branch])),
  )
  // Filters are looked up inside the worktree, because a conditional include may name some for it alone.
  const inWorktree = gitIn(path, await withoutFilters(gitIn(path, env), env))
  await must(inWorktree('read-tree', '--reset', '-u', '--no-recurse-submodules', 'HEAD'))
  for (const file of await includedFiles(inProject, projectRoot)) {
    const [source, target] = [join(projectRoot, file), join(realPath(path), file)]
    if (isPlainCopy(source, target) && mayCopy(source, target)) cpSync(source, target, { force: false })
  }
  if (!isNewBranch) return kept

  const filesAtStart = fingerprint(path)
  const removeIfUntouched = async (): Promise<boolean> => {
    if (!statOf(path) || fingerprint(path) !== filesAtStart) return false
    const tips = [await commitOf(inWorktree, 'HEAD'), await commitOf(inWorktree, `refs/heads/${branch}`)]
    if (tips.some((tip) => tip !== base)) return false
    // Without --force, git looks for changes once more, staged ones among them.
    const removal = await gitIn(projectRoot, await withoutFilters(inWorktree, env))('worktree', 'remove', path)
    if (removal.code === 0) await inProject('update-ref', '-d', `refs/heads/${branch}`, base)
    return removal.code === 0
  }
  return { path, branch, removeIfUntouched }
}

/** The files that `.worktreeinclude` names and git ignores. */
async function includedFiles(run: Git, projectRoot: string): Promise<string[]> {
  if (!statOf(join(projectRoot, '.worktreeinclude'))) return []
  const untracked = async (patterns: string): Promise<string[]> =>
    (await run('ls-files', '-z', '--others', '--ignored', patterns)).stdout.split('\0').filter(Boolean)
  const ignored = new Set(await untracked('--exclude-standard'))
  return (await untracked('--exclude-from=.worktreeinclude')).filter((file) => ignored.has(file))
}

/** A link at either end could bring a file into the project, or carry one out. */
function isPlainCopy(source: string, target: string): boolean {
  return lstatSync(source, { throwIfNoEntry: false })?.isFile() === true && realPath(target) === target
}

function gitIn(cwd: string, env: Env): Git {
  // With no protocol allowed, a partial clone cannot fetch through a program that its config names.
  const own = { GIT_ALLOW_PROTOCOL: 'none', GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
  return (...args) => git(args, { cwd, env: { ...env, ...own } })
}

/** Turns off each filter that the repository's own config names. The user's, such as Git LFS, stay on. */
async function withoutFilters(run: Git, env: Env): Promise<Env> {
  const { stdout } = await run('config', '--show-scope', '--name-only', '--get-regexp', '^filter\\.')
  const filters = new Set([...stdout.matchAll(/^(?:local|worktree)\t(filter\..*)\.\w+$/gm)].map((match) => match[1]))
  const keys = [...filters].flatMap((filter) =>
    ['clean', 'smudge', 'process', 'required'].map((key) => `${filter}.${key}`),
  )
  const first = Number(env.GIT_CONFIG_COUNT) || 0
  const entries = keys.flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, ''],
  ])
  return { ...env, ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + keys.length) }
}

async function commitOf(run: Git, reference: string): Promise<string | undefined> {
  const { code, stdout } = await run('rev-parse', '--quiet', '--verify', `${reference}^{commit}`)
  return code === 0 ? stdout.trim() : undefined
}

async function must(running: Promise<RunResult>): Promise<void> {
  const { code, stderr } = await running
  if (code !== 0) throw new UserError(`git could not make the worktree: ${stderr.trim()}`)
}

function hideFromGit(folder: string): void {
  mkdirSync(folder, { recursive: true })
  const file = join(folder, '.gitignore')
  if (!lstatSync(file, { throwIfNoEntry: false })) writeFileSync(file, '/*\n')
}

/** Changes with any file, also one that git ignores or does not look at, as in a submodule's folder. */
export function fingerprint(path: string): string {
  const stats = lstatSync(path)
  if (!stats.isDirectory()) return `${stats.size} ${stats.ctimeMs}`
  return `{${readdirSync(path).map((name) => `${name}/${fingerprint(join(path, name))}`)}}`
}
