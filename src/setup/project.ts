// Which of a project's folders hold what.
import { dirname, join, resolve } from 'node:path'
import { ancestors, realPath } from '../base/paths.ts'
import { readText, statOf } from './reading/files.ts'
import type { Places } from './types.ts'

export function settingsFile(places: Places, scope: 'user' | 'project' | 'local'): string {
  if (scope === 'user') return join(places.claudeDir, 'settings.json')
  if (scope === 'project') return join(places.launchDir, '.claude', 'settings.json')
  const root = mainCheckout(places)
  return join(root === places.home ? places.launchDir : root, '.claude', 'settings.local.json')
}

/** From the launch folder up to the root of the repository. */
export function projectFolders({ launchDir, projectRoot }: Places): string[] {
  return ancestors(launchDir, projectRoot)
}

/** For a git worktree, the checkout that it was made from, provided that the checkout links back to it. */
export function mainCheckout({ projectRoot }: Places): string {
  const pointer = join(projectRoot, '.git')
  const target = statOf(pointer)?.isFile()
    ? readText(pointer, [])?.match(/^gitdir: (.+\/\.git\/worktrees\/.+)/)?.[1]
    : undefined
  if (!target) return projectRoot
  const record = resolve(projectRoot, target)
  const backLink = readText(join(record, 'gitdir'), [])?.trim()
  const isMutual = backLink !== undefined && realPath(resolve(record, backLink)) === pointer
  return isMutual ? realPath(dirname(dirname(dirname(record)))) : projectRoot
}

/** Started in the home folder, Reins finds the user's own `.claude` where a project's would be. */
export function isUsersFolder(folder: string, { claudeDir, home }: Places): boolean {
  return folder === claudeDir || folder === join(home, '.claude')
}
