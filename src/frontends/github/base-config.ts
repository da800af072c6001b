// A pull request must not choose what the agent runs or obeys, so its config gives way to the base branch's.
import { lstatSync, readlinkSync } from 'node:fs'
import { dirname, join, relative, resolve } from 'node:path'
import { ancestors, realPath } from '../../base/paths.ts'
import { loadSetup } from '../../setup/load.ts'
import type { Setup, SetupOptions } from '../../setup/types.ts'
import type { Checkout } from './checkout.ts'

/** Matches at any depth, because nested config loads when the agent works near it, and in any letter case. */
const CONFIG_NAME =
  /(?:^|\/)(?:\.claude|\.husky|\.mcp\.json|\.claude\.json|\.gitmodules|\.ripgreprc|claude(?:\.local)?\.md|agents\.md)(?:\/|$)/i

/**
 * Restores config by its name, and then whatever the restored config leads to, until it leads to nothing new.
 * `named` are the files and folders that the workflow points at. Resolves to the full paths that were put back.
 */
export async function restoreBaseConfig(
  checkout: Checkout,
  base: string,
  named: readonly string[],
  options: () => Promise<SetupOptions>,
): Promise<string[]> {
  const { root } = checkout
  const differing = new Set(await checkout.list(['diff', '--name-only', '--no-renames', '-z', base, 'HEAD', '--']))
  const tracked = new Set(await checkout.list(['ls-files', '-z']))
  const trackedConfig = [...tracked].filter((path) => CONFIG_NAME.test(path))
  const restored: string[] = []
  const restore = async (isConfig: (path: string) => boolean): Promise<boolean> => {
    const paths = [...differing].filter(isConfig)
    if (paths.length > 0) await checkout.restore(base, paths)
    for (const path of paths) differing.delete(path)
    restored.push(...paths)
    return paths.length > 0
  }
  const isIn = (places: Set<string>, path: string): boolean =>
    ancestors(join(root, path), root).some((each) => places.has(each))

  const given = withLinkTargets(root, named)
  await restore((path) => CONFIG_NAME.test(path) || isIn(given, path))
  for (let isChanging = true; isChanging; ) {
    const setup = await loadSetup(await options())
    const reached = withLinkTargets(root, [...named, ...trackedConfig, ...restored, ...pathsReadBy(setup)])
    const scripts = withLinkTargets(root, wordsRunBy(setup))
    isChanging = await restore((path) => scripts.has(join(root, path)) || isIn(reached, path))
  }
  await hideFromCommits(checkout, restored, tracked)
  return restored.map((path) => join(root, path))
}

function pathsReadBy({ stamps, plugins }: Setup): string[] {
  return [...stamps.map(({ path }) => path), ...plugins.map(({ root }) => root)]
}

/** Any word of a command may be the path of a script. */
function wordsRunBy({ hooks, mcpServers, lspServers, settings, skills, agents }: Setup): string[] {
  const definitions = [...skills, ...agents].flatMap((definition) => definition.hooks)
  const servers = [...mcpServers, ...agents.flatMap((agent) => agent.mcpServers)]
  const runnable = [
    ...[...hooks, ...definitions].map(({ handler }) => handler),
    ...servers.map(({ transport }) => transport),
    ...lspServers,
  ]
  const commands = runnable.flatMap((each) =>
    'command' in each ? [each.command, ...(each.args ?? [])] : 'headersHelper' in each ? each.headersHelper : [],
  )
  return [...commands, settings.apiKeyHelper]
    .join(' ')
    .replace(/["']/g, '')
    .replace(/\$\{?CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)(?::-[^}]*)?\}?|\$\(git rev-parse --show-toplevel\)/g, '.')
    .split(/[\s=;|&()<>]+/)
}

/** The paths made absolute, and whatever their links lead to. Never the root, which would restore every file. */
function withLinkTargets(root: string, paths: readonly string[]): Set<string> {
  const found = new Set(paths.map((path) => resolve(root, path)))
  for (const path of found) {
    found.add(realPath(path))
    if (isLink(path)) found.add(resolve(dirname(path), readlinkSync(path)))
  }
  return new Set([...found].filter((path) => relative(root, path) !== ''))
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink()
  } catch {
    return false
  }
}

/** Without this, the agent's next commit would revert the pull request's own changes to these files. */
async function hideFromCommits(checkout: Checkout, paths: readonly string[], tracked: Set<string>): Promise<void> {
  const input = paths.filter((path) => tracked.has(path)).join('\0')
  await checkout.git(['update-index', '--skip-worktree', '-z', '--stdin'], { input })
  await checkout.ignore(paths.filter((path) => !tracked.has(path)))
}
