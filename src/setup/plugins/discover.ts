// Turns every active plugin into a `Source`. Nothing here fetches, spawns or writes to the shared files.
import { existsSync } from 'node:fs'
import { basename, join, parse } from 'node:path'
import type { Env } from '../../base/env.ts'
import { messageOf } from '../../base/errors.ts'
import { absolutePath, isInside } from '../../base/paths.ts'
import { entriesOf, statOf } from '../reading/files.ts'
import { readJsonPart } from '../reading/json-part.ts'
import type { Settings } from '../settings/schema.ts'
import type { JsonPart, Places, PluginIdentity, Problem, Scope, SetupOptions, Source } from '../types.ts'
import { type Layout, readLayout } from './layout.ts'
import { type Location, Locator } from './locate.ts'
import { dependenciesOf, manifestFile, report } from './manifest.ts'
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

type Context = Discovery & { files: PluginFiles; enabled: Record<string, unknown> }

/** Plugins that ship inside Claude Code or come with its account. There is nothing on disk to load. */
const FOREIGN_MARKETPLACES = ['builtin', 'synced']
const IN_PLACE_MARKETPLACES = ['inline', 'skills-dir']

interface Found {
  source: Source & { plugin: PluginIdentity }
  about: Layout['about']
}

/** Of two plugins with one name the first wins: `--plugin-dir`, then installed, then those in a skills folder. */
export async function discoverPlugins(input: Discovery): Promise<Source[]> {
  const files = pluginFiles(input.places, input.env)
  const readsUserFiles = input.installed && (input.settingSources?.includes('user') ?? true)
  const tutorialFile = readsUserFiles ? readTutorialSettings(files, input) : undefined
  const enabled = { ...objectAt(tutorialFile?.value, 'enabledPlugins'), ...input.settings.enabledPlugins }
  const context = { ...input, files, enabled }
  const roots = await Promise.all(input.pluginDirs.map((given) => inlineRoots(given, context)))
  const found = roots.flat().flatMap((root) => inlinePlugin(root, context) ?? [])
  if (input.installed) found.push(...installedPlugins(context), ...skillsFolderPlugins(context))
  return withDependencies(firstOfEachName(found, input.problems), input.problems).map(({ source }) => source)
}

/** A plugin that runs in place is named by its manifest, so only then is its id known. */
function readPlugin(
  { root, entry }: Location,
  scope: Scope,
  idOf: (name: string) => string,
  context: Context,
): Found | undefined {
  const problems: Problem[] = []
  const layout = readLayout(root, entry, problems)
  const id = idOf(layout?.about.name ?? basename(root))
  if (!isWanted(id, layout?.about, context.enabled)) return undefined
  context.problems.push(...problems.map((problem) => ({ ...problem, plugin: id })))
  if (!layout) return undefined
  const { about, parts } = layout
  const options = about.userConfig ? optionValues({ id, root }, about.userConfig, context) : {}
  const plugin = { name: about.name ?? splitId(id).name, id, root, dataDir: dataFolder(context.files, id), options }
  return { about, source: { ...parts, scope, plugin } }
}

/** Naming a plugin on the command line outweighs its `defaultEnabled`, but not a setting. */
function isWanted(id: string, about: Layout['about'] | undefined, enabled: Context['enabled']): boolean {
  return (enabled[id] ?? (id.endsWith('@inline') || about?.defaultEnabled)) !== false
}

/** A plugin's folder, a folder of such folders, or a zip. */
async function inlineRoots(given: string, { places, problems }: Context): Promise<string[]> {
  const path = absolutePath(given, places.launchDir, places.home)
  const skip = (cause: string): string[] => {
    const message = `The plugin ${path} is not loaded: ${cause}`
    problems.push({ severity: 'error', file: '--plugin-dir', message, plugin: `${basename(path)}@inline` })
    return []
  }
  const stats = statOf(path)
  if (!stats) return skip('it does not exist.')
  if (stats.isDirectory()) {
    const members = existsSync(manifestFile(path)) ? [] : pluginsIn(path)
    return members.length > 0 ? members : [path]
  }
  if (!/\.zip$/i.test(path)) return skip('it is not a folder or a zip file.')
  const { unpackOnce } = await import('./archive.ts')
  const cache = join(places.reinsDir, 'cache', 'plugins')
  return unpackOnce(path, parse(path).name, cache).then(
    (root) => [root],
    (error) => skip(messageOf(error)),
  )
}

function inlinePlugin(root: string, context: Context): Found | undefined {
  context.watch(root)
  context.watch(manifestFile(root))
  return readPlugin({ root }, 'plugin', (name) => `${name}@inline`, context)
}

/** Tutorials put `enabledPlugins` in `plugins/settings.json`. */
function readTutorialSettings(files: PluginFiles, { problems, watch }: Discovery): JsonPart | undefined {
  watch(files.settings)
  const part = readJsonPart(files.settings, problems)
  const message = 'Claude Code ignores this file. Move its keys to ~/.claude/settings.json, which both programs read.'
  if (part) report(problems, 'note', part, [], message)
  return part
}

function installedPlugins(context: Context): Found[] {
  const { enabled } = context
  const skipped = [...FOREIGN_MARKETPLACES, ...IN_PLACE_MARKETPLACES]
  const ids = Object.keys(enabled).filter(
    (id) => enabled[id] === true && !skipped.includes(splitId(id).marketplace ?? ''),
  )
  if (ids.length > 0) context.watch(context.files.installs)
  const locator = new Locator(context)
  return ids.flatMap((id) => installedPlugin(id, locator, context) ?? [])
}

function installedPlugin(id: string, locator: Locator, context: Context): Found | undefined {
  const { files, settings, problems } = context
  const skip = (cause: string, fix?: string): undefined =>
    void problems.push({
      severity: 'error',
      file: files.installs,
      message: `The plugin ${id} is not loaded: ${cause}.`,
      fix,
      plugin: id,
    })
  const key = forbiddingKey(locator.sourceOf(id), settings)
  if (key) return skip(`managed settings (${key}) do not allow its marketplace`)
  const location = locator.locate(id)
  if (!location || !existsSync(location.root))
    return skip('it is enabled but not installed', `Run \`reins plugin install ${id}\`.`)
  return readPlugin(location, scopeOf(location.root, context), () => id, context)
}

/** A plugin that runs from the project's own files changes with them, so it needs the project's trust. */
function scopeOf(root: string, { places, files }: Context): Scope {
  const isUsers = isInside(places.claudeDir, root) || isInside(files.folder, root) || places.projectRoot === places.home
  return !isUsers && isInside(places.projectRoot, root) ? 'project' : 'plugin'
}

function skillsFolderPlugins(context: Context): Found[] {
  return skillsFolderRoots(context.places, context.settingSources).flatMap(
    (root) => readPlugin({ root }, scopeOf(root, context), (name) => `${name}@skills-dir`, context) ?? [],
  )
}

/** The folders under each `skills/` that have a manifest. */
export function skillsFolderRoots(
  { claudeDir, launchDir }: Places,
  sources: Discovery['settingSources'] = ['user', 'project'],
): string[] {
  const folders = { user: claudeDir, project: join(launchDir, '.claude'), local: [] }
  return [...new Set(sources.flatMap((source) => folders[source]))].flatMap((folder) =>
    pluginsIn(join(folder, 'skills')),
  )
}

function pluginsIn(folder: string): string[] {
  return entriesOf(folder, [])
    .map(({ name }) => `${folder}/${name}`)
    .filter((root) => existsSync(`${root}/.claude-plugin/plugin.json`))
}

function firstOfEachName(found: readonly Found[], problems: Problem[]): Found[] {
  const winners = new Map<string, string>()
  return found.filter(({ source: { plugin } }) => {
    const winner = winners.get(plugin.name)
    if (winner === undefined) return winners.set(plugin.name, plugin.id)
    const severity = winner.endsWith('@inline') ? 'note' : 'warning'
    problems.push({ severity, file: plugin.root, message: `${plugin.id} is not loaded: ${winner} has the same name.` })
    return false
  })
}

/** Leaves out each plugin that needs one that is not there. Any plugin of that name will do, also one from `--plugin-dir`. */
function withDependencies(found: Found[], problems: Problem[]): Found[] {
  const names = new Set(found.flatMap(({ source: { plugin } }) => [plugin.name, splitId(plugin.id).name]))
  const served = found.filter(({ about, source: { plugin } }) => {
    const missing = dependenciesOf(plugin.id, about)
      .map(({ id }) => splitId(id).name)
      .find((name) => !names.has(name))
    if (missing === undefined) return true
    const message = `The plugin ${plugin.id} is not loaded: it needs the plugin ${missing}.`
    problems.push({ severity: 'error', file: plugin.root, message, fix: 'Install or enable that.', plugin: plugin.id })
    return false
  })
  return served.length < found.length ? withDependencies(served, problems) : served
}
