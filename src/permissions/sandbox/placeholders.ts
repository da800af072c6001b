// On Linux a missing protected file is kept missing by mounting a placeholder in its place. Git would list those as
// untracked, and `git add -A` would trip over them.
import { writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { git } from '../../base/git.ts'
import { readText, statOf } from '../../setup/reading/files.ts'
import { PROTECTED_NAMES } from '../paths/protected.ts'
import type { Policy } from '../types.ts'

/** The user's own global ignore list, which ours takes the place of. */
export async function globalIgnoreList({ root, env, places }: Policy): Promise<string> {
  const configured = await git(['config', '--path', 'core.excludesFile'], { cwd: root, env })
  const usual = join(env.XDG_CONFIG_HOME || join(places.home, '.config'), 'git/ignore')
  return readText(configured.stdout.trim() || usual, []) ?? ''
}

/** Writes an ignore list to `file`, and returns shell text that makes git use it. */
export function hidePlaceholders({ root, places }: Policy, usersList: string, file: string): string {
  if (process.platform !== 'linux') return ''
  const folder = root === places.launchDir ? relative(places.projectRoot, root) : ''
  // An empty file may be the placeholder of a command that is still running.
  const missing = PROTECTED_NAMES.filter((name) => !statOf(join(root, name))?.size)
  writeFileSync(file, [usersList, ...missing.map((name) => join('/', folder, name))].join('\n'))
  const setting = `'core.excludesFile=${file.replace(/["$`\\]/g, '\\$&')}'`
  return `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }${setting}"; `
}
