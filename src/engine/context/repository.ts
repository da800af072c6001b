import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { ancestors } from '../../base/paths.ts'

/** Read from git's files, which spares a process at every start. */
export function describeRepository(folder: string): string {
  const marker = ancestors(folder)
    .map((each) => join(each, '.git'))
    .find(existsSync)
  if (!marker) return 'not in a git repository'
  try {
    // In a worktree or a submodule, `.git` is a file that names the real folder.
    const gitDir = statSync(marker).isFile()
      ? resolve(dirname(marker), readFileSync(marker, 'utf8').replace('gitdir:', '').trim())
      : marker
    const branch = /^ref: refs\/heads\/(\S+)/.exec(readFileSync(join(gitDir, 'HEAD'), 'utf8'))?.[1]
    return branch ? `git branch ${branch}` : 'git, detached HEAD'
  } catch {
    return 'git'
  }
}
