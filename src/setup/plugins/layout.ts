// Finds where one plugin keeps its parts: in the default places, and those that it declares.
import { readdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { messageOf } from '../../base/errors.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import { readText } from '../reading/files.ts'
import { childPart, memberParts, readJsonPart } from '../reading/json-part.ts'
import type { JsonPart, Problem, Source } from '../types.ts'
import { pathFault } from './catalog.ts'
import { COMPONENT_KEYS, type ComponentKey, type Manifest, readManifest, report } from './manifest.ts'
import { objectAt } from './state.ts'

export interface Layout {
  /** The manifest's fields over those of the marketplace entry. */
  about: Partial<Manifest>
  parts: Omit<Source, 'scope' | 'plugin'>
}

interface Reading {
  root: string
  /** The names in `root`. One listing costs less than a stat for each default. */
  present: Set<string>
  manifest?: JsonPart
  /** The manifest and the marketplace entry. */
  declarations: JsonPart[]
  problems: Problem[]
}

const UNSUPPORTED = ['monitors', 'workflows', 'themes', 'channels']
/** A plugin may not grant itself permissions or change anything else through its settings. */
const DEFAULT_SETTINGS = ['agent', 'subagentStatusLine']

/** `undefined` when the plugin cannot load; `problems` then says why. */
export function readLayout(root: string, entry: JsonPart | undefined, problems: Problem[]): Layout | undefined {
  const present = listing(root, problems)
  const manifest = present?.has('.claude-plugin') ? readManifest(root, problems) : undefined
  if (!present || manifest === 'broken') return undefined
  const entryFields = objectAt(entry?.value)
  if (manifest && conflicts(manifest, entryFields, problems)) return undefined

  const declarations = [manifest, entry].filter((part) => part !== undefined)
  const reading = { root, present, problems, manifest, declarations }
  reportUnsupported(reading)
  const parts = {
    skills: skillFolders(reading, entryFields),
    commands: replaceable(reading, 'commands', 'commands'),
    namedCommands: namedCommands(reading),
    agents: replaceable(reading, 'agents', 'agents'),
    outputStyles: replaceable(reading, 'outputStyles', 'output-styles'),
    hooks: combined(reading, 'hooks', present.has('hooks') ? [join(root, 'hooks', 'hooks.json')] : []),
    mcpServers: combined(reading, 'mcpServers', standard(reading, '.mcp.json')),
    lspServers: combined(reading, 'lspServers', standard(reading, '.lsp.json')),
    settings: defaultSettings(reading),
    bin: standard(reading, 'bin')[0],
  }
  return { about: { ...entryFields, ...manifest?.value }, parts }
}

function listing(root: string, problems: Problem[]): Set<string> | undefined {
  try {
    return new Set(readdirSync(root))
  } catch (error) {
    problems.push({ severity: 'error', file: root, message: `The plugin's folder cannot be read: ${messageOf(error)}` })
    return undefined
  }
}

/** With `"strict": false`, an entry that lists the plugin's parts is its whole definition. Servers do not count. */
function conflicts(manifest: JsonPart, entry: JsonObject, problems: Problem[]): boolean {
  const isDefinition = entry.strict === false && COMPONENT_KEYS.some((key) => key in entry && !key.endsWith('Servers'))
  const key = isDefinition ? COMPONENT_KEYS.find((candidate) => candidate in objectAt(manifest.value)) : undefined
  const message = `The marketplace entry has "strict": false and lists the plugin's parts, so the manifest may not declare "${key}". The plugin is not loaded.`
  if (key) report(problems, 'error', manifest, [key], message)
  return key !== undefined
}

function standard({ root, present }: Reading, name: string): string[] {
  return present.has(name) ? [join(root, name)] : []
}

function skillFolders(reading: Reading, entry: JsonObject): string[] {
  const declared = declaredPaths(reading, 'skills')
  // Entries that share the marketplace's root each pick their own skills from it.
  const source = entry.relativeSource ?? entry.source
  const sharesRoot = source === '.' || source === './'
  if (sharesRoot && entry.skills !== undefined) return declared
  const folders = [...new Set([...standard(reading, 'skills'), ...declared])]
  return folders.length === 0 && reading.present.has('SKILL.md') ? [reading.root] : folders
}

/** The manifest's paths replace the default folder. Those of the marketplace entry only add. */
function replaceable(reading: Reading, key: ComponentKey, folder: string): string[] {
  const defaults = key in objectAt(reading.manifest?.value) ? [] : standard(reading, folder)
  return [...new Set([...defaults, ...declaredPaths(reading, key)])]
}

/** The default file, declared files and inline values all count. Each comes back without its `{ [key]: … }` wrapper. */
function combined(reading: Reading, key: ComponentKey, defaults: string[]): JsonPart[] {
  const files = [...new Set([...defaults, ...declaredPaths(reading, key)])]
  const inline = declaredItems(reading, key).filter(({ value }) => isObject(value))
  return [...files.flatMap((file) => readJsonPart(file, reading.problems) ?? []), ...inline].flatMap((part) => {
    const fields = objectAt(part.value)
    const isMod = key === 'hooks' && 'modules' in fields
    if (isMod) report(reading.problems, 'warning', part, ['modules'], unsupported('mods (hook modules)'))
    if (key in fields) return childPart(part, key)
    return isMod ? [] : part
  })
}

function declaredItems({ declarations }: Reading, key: ComponentKey): JsonPart[] {
  return declarations.flatMap((part) => {
    const value = objectAt(part.value)[key]
    if (value === undefined) return []
    return Array.isArray(value) ? value.map((_, index) => childPart(part, key, index)) : childPart(part, key)
  })
}

function declaredPaths(reading: Reading, key: ComponentKey): string[] {
  return declaredItems(reading, key).flatMap((item) => containedPath(reading, key, item) ?? [])
}

function containedPath({ root, problems }: Reading, key: ComponentKey, item: JsonPart): string | undefined {
  if (typeof item.value !== 'string') return undefined
  const path = resolve(root, item.value)
  const isBundle = /\.(mcpb|dxt)$/.test(item.value)
  const fault = isBundle ? 'is an MCP bundle, which Reins does not support' : pathFault(root, path, 'plugin')
  if (fault) report(problems, 'error', item, [], `The ${key} path "${item.value}" ${fault}, so it is skipped.`)
  return fault ? undefined : path
}

/** `commands` may map names to a `source` file or inline `content`. A file's own frontmatter wins over the map's fields. */
function namedCommands(reading: Reading): Source['namedCommands'] {
  return declaredItems(reading, 'commands')
    .flatMap(memberParts)
    .flatMap(([name, part]) => {
      const { content, description, argumentHint, model, allowedTools } = objectAt(part.value)
      const file = containedPath(reading, 'commands', childPart(part, 'source'))
      const body = file ? readText(file, reading.problems) : content
      if (typeof body !== 'string') return []
      const fields = Object.entries({
        description,
        'argument-hint': argumentHint,
        model,
        'allowed-tools': allowedTools,
      })
      const lines = fields.flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${JSON.stringify(value)}\n`))
      const text = lines.length === 0 || /^\uFEFF?---/.test(body) ? body : `---\n${lines.join('')}---\n${body}`
      return { file: file ?? part.file, text, segments: [name] }
    })
}

function defaultSettings(reading: Reading): JsonPart[] {
  const files = standard(reading, 'settings.json').flatMap((file) => readJsonPart(file, reading.problems) ?? [])
  return files.map((part) => {
    const entries = Object.entries(objectAt(part.value)).filter(([key]) => {
      if (DEFAULT_SETTINGS.includes(key)) return true
      if (key !== '$schema') report(reading.problems, 'warning', part, [key], `A plugin cannot set "${key}".`)
      return false
    })
    return { ...part, value: Object.fromEntries(entries) }
  })
}

function reportUnsupported({ root, present, declarations, problems }: Reading): void {
  for (const name of UNSUPPORTED) {
    const declaring = declarations.find(
      ({ value }) => name in objectAt(value) || name in objectAt(value, 'experimental'),
    )
    if (declaring) report(problems, 'warning', declaring, [name], unsupported(name))
    else if (present.has(name))
      problems.push({ severity: 'warning', file: join(root, name), message: unsupported(name) })
  }
}

function unsupported(what: string): string {
  return `Reins does not support plugin ${what}. The rest of the plugin works.`
}
