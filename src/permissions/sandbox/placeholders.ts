// On Linux a missing protected file is kept missing by mounting a placeholder in its place. Git would list those as
// untracked, and `git add -A` would trip over them.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Env } from '../../base/env.ts'
import { git } from '../../base/git.ts'
import { PROTECTED_NAMES } from '../protected-paths.ts'

/** Returns shell text that makes git ignore the placeholders, on top of the user's own global ignore list. */
export async function hidePlaceholders(root: string, env: Env, scratch: string): Promise<string> {
  if (process.platform !== 'linux') return ''
  const [prefix, configured] = await Promise.all([
    git(['rev-parse', '--show-prefix'], { cwd: root, env }),
    git(['config', '--path', 'core.excludesFile'], { cwd: root, env }),
  ])
  const usersFile = configured.stdout.trim() || join(env.XDG_CONFIG_HOME || `${env.HOME}/.config`, 'git/ignore')
  const usersList = existsSync(usersFile) ? readFileSync(usersFile, 'utf8') : ''
  const missing = PROTECTED_NAMES.filter((name) => !existsSync(join(root, name)))
  const lines = missing.map((name) => `/${prefix.stdout.trim()}${name}`)
  writeFileSync(join(scratch, '.git-ignored'), [usersList, ...lines].join('\n'))
  return `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }'core.excludesFile=$TMPDIR/.git-ignored'"; `
}
