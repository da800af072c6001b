// Turns every active plugin into a `Source`. Nothing here fetches, spawns or writes to the shared files.
import { existsSync } from 'node:fs'
import { basename, join, parse } from 'node:path'
import type { Env } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { absolutePath, isInside } from '../../base/paths.ts'
import { entriesOf, statOf } from '../files.ts'
import { readJsonPart } from '../json-part.ts'
import type { Settings } from '../settings-schema.ts'
import type { JsonPart, Places, Problem, Scope, SetupOptions, Source } from '../types.ts'
import { type Layout, readLayout } from './layout.ts'
import { Locator } from './locate.ts'
import { manifestFile, report } from './manifest.ts'
import { forbiddingKey } from './marketplace-policy.ts'
import { optionValues } from './options.ts'
import { dataFolder, objectAt, type PluginFiles, pluginFiles, splitId } from './state.ts'

export interface Discovery {
  places: Places
  env: Env
  settings: Settings
  pluginDirs: readonly string[]
  /** False under `--bare`, which loads only `pluginDirs`. */
  installed: boolean
  settingSources?: SetupOptions['settingSources']
  problems: Problem[]
  /** Names a path whose change should reload the set-up. */
  watch(path: string): void
}

type Context = Discovery & { files: PluginFiles }

/** Plugins that ship inside Claude Code or come with its account. There is nothing on disk to load. */
const FOREIGN_MARKETPLACES = ['builtin', 'synced']
const IN_PLACE_MARKETPLACES = ['inline', 'skills-dir']

/** Of two plugins with one name the first wins: `--plugin-dir`, then installed, then those in a skills folder. */
export async function discoverPlugins(input: Discovery): Promise<Source[]> {
  const context = { ...input, files: pluginFiles(input.places, input.env) }
  const roots = await Promise.all(input.pluginDirs.map((given) => inlineRoot(given, context)))
  const sources = roots.flatMap((root) => (root && inlinePlugin(root, context)) || [])
  if (!input.installed) return firstOfEachName(sources, input.problems)

  const tutorialFile = (input.settingSources?.includes('user') ?? true) ? readTutorialSettings(context) : undefined
  const enabled = { ...objectAt(tutorialFile?.value, 'enabledPlugins'), ...input.settings.enabledPlugins }
  sources.push(...installedPlugins(enabled, context), ...skillsFolderPlugins(enabled, context))
  return firstOfEachName(sources, input.problems)
}

function pluginSource(
  { id, root, scope = 'plugin' }: { id: string; root: string; scope?: Scope },
  { about, parts }: Layout,
  context: Context,
): Source {
  const name = about.name ?? splitId(id).name
  const options = about.userConfig ? optionValues({ id, root }, about.userConfig, context) : {}
  return { ...parts, scope, plugin: { name, id, root, dataDir: dataFolder(context.files, id), options } }
}

async function inlineRoot(given: string, { places, problems }: Context): Promise<string | undefined> {
  const path = absolutePath(given, places.launchDir, places.home)
  const refuse = (message: string): undefined =>
    void problems.push({ severity: 'fatal', file: '--plugin-dir', message })
  const stats = statOf(path)
  if (stats?.isDirectory()) return path
  if (!stats || !/\.zip$/i.test(path))
    return refuse(`${path} ${stats ? 'is not a folder or a zip file' : 'does not exist'}.`)
  const { unpackOnce } = await import('./archive.ts')
  const cache = join(places.reinsDir, 'cache', 'plugins')
  return unpackOnce(path, parse(path).name, cache).catch((error) => refuse(`${path}: ${messageOf(error)}`))
}

function inlinePlugin(root: string, context: Context): Source | undefined {
  context.watch(root)
  context.watch(manifestFile(root))
  const layout = readLayout(root, undefined, context.problems)
  return layout && pluginSource({ id: `${layout.about.name ?? basename(root)}@inline`, root }, layout, context)
}

/** Tutorials put `enabledPlugins` in `plugins/settings.json`. */
function readTutorialSettings({ files, problems, watch }: Context): JsonPart | undefined {
  watch(files.settings)
  const part = readJsonPart(files.settings, problems)
  const message = 'Claude Code ignores this file. Move its keys to ~/.claude/settings.json, which both programs read.'
  if (part) report(problems, 'note', part, [], message)
  return part
}

function installedPlugins(enabled: Record<string, unknown>, context: Context): Source[] {
  const skipped = [...FOREIGN_MARKETPLACES, ...IN_PLACE_MARKETPLACES]
  const ids = Object.keys(enabled).filter(
    (id) => enabled[id] === true && !skipped.includes(splitId(id).marketplace ?? ''),
  )
  if (ids.length > 0) context.watch(context.files.installs)
  const locator = new Locator(context)
  return ids.flatMap((id) => installedPlugin(id, locator, context) ?? [])
}

function installedPlugin(id: string, locator: Locator, context: Context): Source | undefined {
  const { files, settings, problems } = context
  const skip = (cause: string, fix?: string): undefined =>
    void problems.push({
      severity: 'error',
      file: files.installs,
      message: `The plugin ${id} is not loaded: ${cause}.`,
      fix,
    })
  const key = forbiddingKey(locator.sourceOf(id), settings)
  if (key) return skip(`managed settings (${key}) do not allow its marketplace`)
  const location = locator.locate(id)
  if (!location || !existsSync(location.root))
    return skip('it is enabled but not installed', `Run \`reins plugin install ${id}\`.`)
  const { root, entry } = location
  const layout = readLayout(root, entry, problems)
  return layout && pluginSource({ id, root, scope: scopeOf(root, context) }, layout, context)
}

/** A plugin that runs from the project's own files changes with them, so it needs the project's trust. */
function scopeOf(root: string, { places, files }: Context): Scope {
  const isUsers = isInside(places.claudeDir, root) || isInside(files.folder, root) || places.projectRoot === places.home
  return !isUsers && isInside(places.projectRoot, root) ? 'project' : 'plugin'
}

function skillsFolderPlugins(enabled: Record<string, unknown>, context: Context): Source[] {
  return skillsFolderRoots(context.places, context.settingSources).flatMap((root) => {
    const layout = readLayout(root, undefined, context.problems)
    const id = `${layout?.about.name}@skills-dir`
    if (!layout || (enabled[id] ?? layout.about.defaultEnabled) === false) return []
    return pluginSource({ id, root, scope: scopeOf(root, context) }, layout, context)
  })
}

/** The folders under each `skills/` that have a manifest. */
export function skillsFolderRoots(
  { claudeDir, launchDir }: Places,
  sources: Discovery['settingSources'] = ['user', 'project'],
): string[] {
  const folders = { user: claudeDir, project: join(launchDir, '.claude'), local: [] }
  return [...new Set(sources.flatMap((source) => folders[source]))]
    .map((folder) => join(folder, 'skills'))
    .flatMap((skills) => entriesOf(skills, []).map(({ name }) => `${skills}/${name}`))
    .filter((root) => existsSync(`${root}/.claude-plugin/plugin.json`))
}

function firstOfEachName(sources: readonly Source[], problems: Problem[]): Source[] {
  const winners = new Map<string, string>()
  return sources.filter(({ plugin }) => {
    if (!plugin) return true
    const winner = winners.get(plugin.name)
    if (winner === undefined) return winners.set(plugin.name, plugin.id)
    const severity = winner.endsWith('@inline') ? 'note' : 'warning'
    problems.push({ severity, file: plugin.root, message: `${plugin.id} is not loaded: ${winner} has the same name.` })
    return false
  })
}
