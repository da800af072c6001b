// One pass over every source: settings first, since they decide which plugins load and what policy allows.
import { delimiter } from 'node:path'
import type { Env } from '../base/env.ts'
import { absolutePath, realPath } from '../base/paths.ts'
import { remembered } from './claude-state.ts'
import { readDefinitions } from './definitions/definitions.ts'
import { readSource } from './definitions/source.ts'
import type { Loading } from './loading.ts'
import { discoverPlugins } from './plugins/discover.ts'
import { hookPolicyOf, isPermitted, mayGrant, mayRunHooks, skillsUnderPolicy } from './policy.ts'
import { isFolder } from './reading/files.ts'
import { valuePart } from './reading/json-part.ts'
import { admits } from './reading/reader.ts'
import { gatherServers, passesPolicy } from './servers/mcp-scopes.ts'
import { type Layer, readLayer } from './settings/layer.ts'
import { flagRules, mergedSettings, readLayers } from './settings/layers.ts'
import type { Settings } from './settings/schema.ts'
import type { Hook, Setup, Source } from './types.ts'

export async function assemble(loading: Loading): Promise<Omit<Setup, 'trust'>> {
  const { options, places, problems, stamps, shadowed } = loading
  const fileLayers = readLayers(loading)
  const managed = mergedSettings(fileLayers, 'managed')
  refuseSideloading(managed, loading)
  const sources = await pluginSources(mergedSettings(fileLayers), loading)
  const layers = [...fileLayers, ...sources.flatMap((source) => pluginLayers(source, loading))]
  const settings = mergedSettings(layers)
  const hookPolicy = hookPolicyOf(settings, managed)
  if (hookPolicy !== 'all') settings.statusLine = hookPolicy === 'managed' ? managed.statusLine : undefined
  const variables: Record<string, string> = Object.assign({}, ...layers.toReversed().map((layer) => layer.env))
  const env = withPluginPrograms({ ...options.env, ...variables }, sources)

  const plugins = sources.map((source) => readSource(source, { ...loading.reader(source.scope), env }))
  const addedDirs = addedDirectories(loading)
  const { skills, agents, outputStyles } = readDefinitions(loading, { plugins, addedDirs, env })
  const runnable = (hooks: Hook[]): Hook[] =>
    hooks.filter(({ origin }) => mayRunHooks(origin, { hookPolicy, settings }, managed))
  const hookLayers = layers.filter(({ scope }) => !options.bare || scope === 'managed' || scope === 'flag')
  const hooks = runnable([...hookLayers, ...plugins].flatMap((part) => part.hooks))
  const rules = [...layers.flatMap((layer) => layer.rules), ...flagRules(loading)]
  const permittedAgents = agents
    .filter(({ origin }) => isPermitted('agents', origin, settings))
    .map((agent) => ({
      ...agent,
      hooks: runnable(agent.hooks),
      mcpServers: agent.mcpServers.filter((server) => passesPolicy(server, { settings, managed }, loading)),
    }))
  const pluginServers = plugins.flatMap((plugin) => plugin.mcpServers)
  const languageServers = plugins.flatMap((plugin) => plugin.lspServers)
  const settingsDirs = settings.permissions?.additionalDirectories ?? []
  return {
    options,
    places,
    settings,
    env,
    configuredVariables: Object.keys(variables),
    rules: rules.filter(({ behavior, origin }) => behavior !== 'allow' || mayGrant(origin, settings)),
    extraDirs: [...new Set([...addedDirs, ...settingsDirs.map((path) => folderAt(path, loading))])],
    hookPolicy,
    hooks: [...hooks, ...(hookPolicy === 'none' ? [] : (options.hostHooks ?? []))],
    skills: loading.winners('skill', skillsUnderPolicy(skills, { hookPolicy, settings }, managed)),
    agents: loading.winners('agent', permittedAgents),
    outputStyles: loading.winners('output style', outputStyles),
    mcpServers: gatherServers(loading, pluginServers, { settings, managed }, env),
    lspServers: loading.winners('language server', languageServers),
    plugins: sources.flatMap((source) => source.plugin ?? []),
    shadowed,
    importsOutside: remembered(loading.state, 'hasClaudeMdExternalIncludesApproved').includes(true),
    problems,
    stamps,
  }
}

/** A plugin that lives in the project's files needs the project's trust. */
async function pluginSources(settings: Settings, loading: Loading): Promise<Source[]> {
  const { options, places, problems } = loading
  const { env, pluginDirs = [], bare, settingSources } = options
  const watch = (path: string): void => loading.stamp(path, 'definitions', 'plugin')
  const sources = await discoverPlugins({
    places,
    env,
    settings,
    pluginDirs,
    settingSources,
    installed: !bare,
    problems,
    watch,
  })
  return sources.filter(({ scope, plugin, bin }) => {
    const summary = `plugin ${plugin?.id}${bin ? ', with programs on the PATH' : ''}`
    return admits(loading.reader(scope), { summary, runsCode: true, part: valuePart({}, plugin?.root ?? '') })
  })
}

function pluginLayers({ settings, plugin }: Source, loading: Loading): Layer[] {
  const reader = { ...loading.reader('plugin'), plugin, anchor: loading.places.launchDir }
  return settings.map((part) => readLayer(part, reader))
}

/** At the end of the PATH, so that no plugin can stand in for `git` or `node`. */
function withPluginPrograms(env: Env, sources: readonly Source[]): Env {
  const folders = sources.flatMap(({ bin }) => bin ?? [])
  return folders.length > 0 ? { ...env, PATH: [env.PATH, ...folders].filter(Boolean).join(delimiter) } : env
}

function addedDirectories(loading: Loading): string[] {
  return (loading.options.addDirs ?? []).flatMap((path) => {
    const folder = folderAt(path, loading)
    if (isFolder(folder)) return folder
    loading.problems.push({ severity: 'fatal', file: '--add-dir', message: `${folder} is not a folder.` })
    return []
  })
}

function folderAt(path: string, { places }: Loading): string {
  return realPath(absolutePath(path, places.launchDir, places.home))
}

function refuseSideloading(managed: Settings, { options, problems }: Loading): void {
  if (!managed.disableSideloadFlags) return
  const flags = {
    '--plugin-dir': options.pluginDirs?.length,
    '--mcp-config': options.mcpConfig?.length,
    '--agents': options.agents,
  }
  for (const [file, isUsed] of Object.entries(flags))
    if (isUsed)
      problems.push({ severity: 'fatal', file, message: 'Managed settings forbid this flag (disableSideloadFlags).' })
}
