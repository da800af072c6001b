// Checks a plugin or a marketplace with the same readers that load it.
import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { UserError } from '../../base/errors.ts'
import { catalogFile, checkEntry, entryFolder, entryParts, readCatalog } from '../../setup/plugins/catalog.ts'
import { readLayout } from '../../setup/plugins/layout.ts'
import {
  type Checked,
  COMPONENT_KEYS,
  MANIFEST_SCHEMA,
  type Manifest,
  manifestFile,
  readManifest,
  report,
} from '../../setup/plugins/manifest.ts'
import { objectAt } from '../../setup/plugins/state.ts'
import { didYouMean } from '../../setup/problems.ts'
import { statOf } from '../../setup/reading/files.ts'
import type { JsonPart, Problem } from '../../setup/types.ts'
import { distinct } from './context.ts'
import { previewPlugin, type Surroundings } from './preview.ts'
import { externalSource } from './sources/plugin.ts'

const KNOWN_KEYS = [
  ...Object.keys(MANIFEST_SCHEMA.properties),
  '$schema',
  'metadata',
  'experimental',
  'channels',
  'workflows',
]
const NOT_PORTABLE = 'Reins loads this, but Claude Code does not.'
const COMPONENT_FOLDERS = ['skills', 'commands', 'agents', 'hooks', 'output-styles']

/** `path` is a plugin's or a marketplace's folder, or its manifest. A folder may be both. */
export function validate(path: string, surroundings: Surroundings): Problem[] {
  const stats = statOf(path)
  if (!stats) throw new UserError(`${path} does not exist.`)
  const problems: Problem[] = []
  const isManifest = stats.isFile() && basename(path) === 'plugin.json'
  const isMarketplace = !isManifest && existsSync(catalogFile(path))
  if (isMarketplace) checkMarketplace(path, surroundings, problems)
  const root = isManifest ? dirname(basename(dirname(path)) === '.claude-plugin' ? dirname(path) : path) : path
  if (isManifest && manifestFile(root) !== path)
    problems.push({
      severity: 'error',
      file: path,
      message: 'A manifest is read only from .claude-plugin/plugin.json.',
    })
  else if (!isMarketplace || existsSync(manifestFile(root))) checkPlugin(root, undefined, surroundings, problems)
  // A plugin at the root of its marketplace is read twice.
  return distinct(problems)
}

function checkMarketplace(location: string, surroundings: Surroundings, problems: Problem[]): void {
  const catalog = readCatalog(location, problems)
  if (!catalog) return
  if (typeof objectAt(catalog.part.value, 'owner').name !== 'string')
    report(problems, 'error', catalog.part, ['owner'], 'A marketplace needs an "owner" with a "name".')
  const { description, metadata, plugins } = catalog.part.value
  if (!(description ?? metadata?.description)) report(problems, 'warning', catalog.part, [], 'It has no "description".')
  if (plugins.length === 0) report(problems, 'warning', catalog.part, ['plugins'], 'It offers no plugin.')
  const names = new Set<string>()
  for (const entry of entryParts(catalog).flatMap((part) => checkEntry(part, problems) ?? [])) {
    const { name } = entry.value
    if (names.has(name))
      report(problems, 'error', entry, ['name'], `Duplicate plugin name "${name}": only the first counts.`)
    names.add(name)
    externalSource(entry, problems)
    const root = entryFolder(catalog, entry, problems)
    if (root) checkPlugin(root, entry, surroundings, problems)
  }
}

function checkPlugin(root: string, entry: JsonPart | undefined, surroundings: Surroundings, problems: Problem[]): void {
  const layout = readLayout(root, entry, problems)
  if (!layout) return
  const manifest = readManifest(root, [])
  if (typeof manifest === 'object') checkManifest(manifest, entry, problems)
  else if (!entry && Object.values(layout.parts).every((part) => !part?.length))
    problems.push({
      severity: 'error',
      file: root,
      message: 'This folder has no .claude-plugin/plugin.json and no part of a plugin.',
    })
  for (const folder of COMPONENT_FOLDERS.map((name) => `${root}/.claude-plugin/${name}`).filter(existsSync))
    problems.push({
      severity: 'warning',
      file: folder,
      message: 'Nothing is loaded from here.',
      fix: `Move it to ${root}.`,
    })
  for (const part of layout.parts.hooks.filter(({ path }) => path.length === 0))
    report(problems, 'error', part, [], `${NOT_PORTABLE} Put the events inside {"hooks": {…}}.`)
  const id = `${layout.about.name ?? basename(root)}@inline`
  problems.push(...previewPlugin({ id, root, layout }, surroundings).problems)
}

function checkManifest(manifest: Checked<Manifest>, entry: JsonPart | undefined, problems: Problem[]): void {
  const warn = (path: string[], message: string): void => report(problems, 'warning', manifest, path, message)
  const fields: Manifest = manifest.value
  for (const key of Object.keys(fields).filter((each) => !KNOWN_KEYS.includes(each)))
    warn([key], `The key "${key}" is ignored. ${didYouMean(key, KNOWN_KEYS) ?? ''}`.trim())
  for (const key of ['version', 'description', 'author']) if (!(key in fields)) warn([], `It has no "${key}".`)
  if (!/^[a-z0-9]+(-[a-z0-9]+)*$/.test(fields.name))
    warn(['name'], 'A name should be lower-case words joined by hyphens.')
  const listed = objectAt(entry?.value).version
  if (listed && fields.version && listed !== fields.version)
    warn(['version'], `The marketplace says version ${listed}, but this one counts.`)
  for (const [key, fix] of unportableFields(fields))
    report(problems, 'error', manifest, [key], `${NOT_PORTABLE} ${fix}`)
}

/** A plugin is validated in order to be shared, and those who install it may use either program. */
function* unportableFields(fields: Manifest): Generator<[key: string, fix: string]> {
  if (typeof fields.author === 'string') yield ['author', 'Write {"name": "…"}.']
  for (const key of COMPONENT_KEYS) {
    for (const path of [fields[key]].flat().filter((item) => typeof item === 'string')) {
      if (!/^\.(\/|$)|^https?:/.test(path)) yield [key, `Begin "${path}" with "./".`]
      else if (key === 'agents' && !path.endsWith('.md')) yield [key, `Name each agent's file, not "${path}".`]
    }
  }
  for (const key of Object.keys(fields.userConfig ?? {})) {
    const missing = ['type', 'title', 'description'].filter((each) => !(each in objectAt(fields.userConfig, key)))
    if (missing.length > 0) yield ['userConfig', `Give the option "${key}" a ${missing.join(' and a ')}.`]
  }
}
