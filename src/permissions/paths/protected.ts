// Files that decide what runs later. Writing one is as good as running a command.
import { existsSync, lstatSync } from 'node:fs'
import { join } from 'node:path'
import { isInside, realPath } from '../../base/paths.ts'
import type { Places } from '../../setup/types.ts'

const FOLDERS = '.git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn .claude'.split(' ')

const FILES = new Set(
  `.gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc .zprofile .zshenv .zlogin
  .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml
  .bazelrc .bazelversion .bazeliskrc .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml
  gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json
  .claude.json`.split(/\s+/),
)

const OFTEN_LINKED = ['.claude', '.claude/settings.json', '.claude/hooks', '.mcp.json']

export const PROTECTED_NAMES: readonly string[] = [...FOLDERS, ...FILES]

export function isProtected(path: string, places: Places): boolean {
  const own = [places.claudeDir, places.reinsDir, places.managedDir]
  if (own.some((folder) => isInside(folder, path) || isInside(realPath(folder), path))) return true
  if (linkedConfig(places).some((target) => isInside(target, path))) return true
  const lowered = path.toLowerCase().replace(/\/\.claude\/(worktrees|agent-memory(-local)?)\//g, '/')
  return (
    FILES.has(lowered.slice(lowered.lastIndexOf('/') + 1)) ||
    FOLDERS.some((folder) => `${lowered}/`.includes(`/${folder}/`))
  )
}

/** A project may keep its config under another name, and link to it. */
function linkedConfig({ launchDir }: Places): string[] {
  const links = OFTEN_LINKED.map((name) => join(launchDir, name)).filter(
    (path) => existsSync(path) && lstatSync(path).isSymbolicLink(),
  )
  return links.map((link) => realPath(link)).filter((target) => target !== launchDir)
}
