// Servers, helper commands and choices in the settings, and files that are in the wrong place.
import { join } from 'node:path'
import { availableAgents } from '../../../extensions/agents/available.ts'
import { outputStyleNames } from '../../../extensions/output-styles.ts'
import { didYouMean } from '../../../setup/problems.ts'
import { isUsersFolder, projectFolders } from '../../../setup/project.ts'
import { entriesOf, statOf } from '../../../setup/reading/files.ts'
import { childPart, itemParts, memberParts, readJsonPart } from '../../../setup/reading/json-part.ts'
import { maskValue } from '../../../setup/reading/masking.ts'
import type { JsonPart, Setup } from '../../../setup/types.ts'
import { error, type Finding, type Place, warning } from './finding.ts'
import { examineLaunch } from './programs.ts'

const NOT_A_SECRET =
  /your|xxx|example|placeholder|change-?me|dummy|replace|_here|\.\.\.|^[A-Z]+(_[A-Z]+)+$|@(localhost|127\.0\.0\.1)|^(\.{0,2}|~)\//i
const MIN_SECRET_LENGTH = 12
const MISPLACED_FILES = {
  '.mcp.json': 'Move it beside the .claude folder.',
  'mcp.json': 'Move it beside the .claude folder, as .mcp.json.',
  'hooks.json': 'Put its hooks under "hooks" in settings.json.',
  'hooks/hooks.json': 'Put its hooks under "hooks" in settings.json.',
  'setting.json': 'Name it settings.json.',
  'settings.jsonc': 'Name it settings.json.',
}

export function checkSettings(setup: Setup): Finding[] {
  return [checkPrograms, checkChoices, checkSecrets, checkLayout, checkPluginFolders].flatMap((check) => check(setup))
}

function checkPrograms(setup: Setup): Finding[] {
  const { mcpServers, lspServers, settings } = setup
  const servers = [
    ...mcpServers.flatMap(({ name, transport, state, origin }) =>
      transport.type === 'stdio' && state !== 'disabled'
        ? { ...transport, owner: `The MCP server "${name}"`, place: origin }
        : [],
    ),
    ...lspServers.map(({ name, command, args, origin }) => ({
      command,
      args,
      owner: `The language server "${name}"`,
      place: origin,
    })),
  ]
  const helpers = Object.entries({
    apiKeyHelper: settings.apiKeyHelper,
    statusLine: settings.statusLine?.command,
  }).flatMap(([key, command]) => (command ? { command, owner: `"${key}"`, place: placeOfSetting(key, setup) } : []))
  return [...servers, ...helpers].flatMap((launch) => examineLaunch(launch, setup).findings)
}

function checkChoices(setup: Setup): Finding[] {
  const choices = { agent: availableAgents(setup).map(({ name }) => name), outputStyle: outputStyleNames(setup) }
  return (['agent', 'outputStyle'] as const).flatMap((key) => {
    const chosen = setup.settings[key]
    const isChosen = (name: string): boolean => `:${name}`.toLowerCase().endsWith(`:${chosen}`.toLowerCase())
    if (!chosen || choices[key].some(isChosen)) return []
    return error(
      placeOfSetting(key, setup),
      `"${key}" names "${chosen}", which does not exist.`,
      didYouMean(chosen, choices[key]),
    )
  })
}

/** The key's place in the highest-ranking file that sets it. */
function placeOfSetting(key: string, { stamps }: Setup): Place {
  const files = stamps.flatMap(({ kind, path }) => (kind === 'settings' && readJsonPart(path, [])) || [])
  const part = files.map((file) => childPart(file, key)).find(({ value }) => value !== undefined)
  return part ? { file: part.file, line: part.lineOf([]) } : { file: '--settings' }
}

/** Looks only in the files that a team shares through git. */
function checkSecrets({ places }: Setup): Finding[] {
  const claudeFolder = join(places.launchDir, '.claude')
  const settings = isUsersFolder(claudeFolder, places)
    ? undefined
    : readJsonPart(join(claudeFolder, 'settings.json'), [])
  const servers = projectFolders(places).flatMap((folder) => readJsonPart(join(folder, '.mcp.json'), []) ?? [])
  return [
    ...servers.flatMap((part) => secretsIn(part, '', 'Write ${VARIABLE} instead, and replace the secret.')),
    ...(settings
      ? secretsIn(childPart(settings, 'env'), '', 'Move it to settings.local.json, and replace the secret.')
      : []),
  ]
}

function secretsIn(part: JsonPart, name: string, fix: string): Finding[] {
  const { value } = part
  if (Array.isArray(value))
    return itemParts(part).flatMap((item, index) =>
      secretsIn(item, /^--/.test(value[index - 1]) ? value[index - 1] : '', fix),
    )
  if (typeof value !== 'string') return memberParts(part).flatMap(([key, member]) => secretsIn(member, key, fix))
  if (value.length < MIN_SECRET_LENGTH || NOT_A_SECRET.test(value) || maskValue(name, value) === value) return []
  const message = `"${part.path.join('.')}" holds a literal secret, which everyone with the repository can read.`
  return [error({ file: part.file, line: part.lineOf([]) }, message, fix)]
}

function checkLayout({ places, plugins, stamps }: Setup): Finding[] {
  const folder = join(places.launchDir, '.claude')
  const isPlugin = plugins.some(({ root }) => root === folder) || statOf(join(folder, '.claude-plugin'))
  const misplaced = Object.entries(isPlugin ? {} : MISPLACED_FILES).flatMap(([name, fix]) =>
    statOf(join(folder, name)) ? warning({ file: join(folder, name), line: 1 }, 'Nothing reads this file.', fix) : [],
  )
  const rootFile = join(places.projectRoot, '.claude', 'settings.json')
  if (!statOf(rootFile) || stamps.some(({ path }) => path === rootFile)) return misplaced
  const message = 'These settings, their hooks and deny rules too, do not apply when you start in a subfolder.'
  return [...misplaced, warning({ file: rootFile, line: 1 }, message, `Start in ${places.projectRoot}.`)]
}

/** Tutorials say that a plugin loads once it is put among the installed ones. */
function checkPluginFolders({ places, plugins }: Setup): Finding[] {
  const folders = ['plugins', 'plugins/cache'].map((name) => join(places.claudeDir, name))
  const roots = folders.flatMap((folder) => entriesOf(folder, []).map(({ name }) => join(folder, name)))
  return roots.flatMap((root) => {
    const file = join(root, '.claude-plugin', 'plugin.json')
    if (!statOf(file) || plugins.some((plugin) => plugin.root === root)) return []
    const fix = `Move it to ${join(places.claudeDir, 'skills')}, or pass it with --plugin-dir.`
    return warning({ file, line: 1 }, 'This plugin does not load: putting one here does not install it.', fix)
  })
}
