// The five layers of settings, and how they merge.
import { lstatSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isMissing } from '../../base/errors.ts'
import { isObject, type JsonObject } from '../../base/schema.ts'
import type { Loading } from '../loading.ts'
import { settingsFile } from '../project.ts'
import { entriesOf, statOf } from '../reading/files.ts'
import { childPart, readJsonPart, valuePart } from '../reading/json-part.ts'
import { parseToolPatterns } from '../rules/grammar.ts'
import type { Behavior, JsonPart, Places, Problem, Rule, Scope } from '../types.ts'
import { checkedRules, type Layer, readLayer } from './layer.ts'
import type { Settings } from './schema.ts'

/** A higher layer replaces these instead of adding to them. */
const TAKEN_WHOLE = /^(fallbackModel|statusLine|extraKnownMarketplaces\..+)$/

/** The highest comes first. */
export function readLayers(loading: Loading): Layer[] {
  const { options, places } = loading
  const { launchDir, claudeDir } = places
  const layer = (part: JsonPart | undefined, scope: Scope, anchor: string): Layer[] =>
    part ? [readLayer(part, { ...loading.reader(scope, dirname(part.file)), anchor })] : []
  const fromFile = (file: string, scope: Scope, anchor: string): Layer[] => {
    loading.stamp(file, 'settings', scope)
    loading.problems.push(...unreachable(file))
    return layer(readJsonPart(file, loading.problems, 'fatal'), scope, anchor)
  }
  const fromFlag = (value: string | JsonObject | undefined, flag: string, scope: Scope): Layer[] => {
    const part = value === undefined ? undefined : loading.flagPart(value, flag)
    return layer(part, scope, part && part.file !== flag ? dirname(part.file) : launchDir)
  }
  const localFiles = new Set([join(launchDir, '.claude', 'settings.local.json'), settingsFile(places, 'local')])
  const [projectFile, userFile] = [settingsFile(places, 'project'), settingsFile(places, 'user')]
  return [
    ...managedFiles(places, loading.problems).flatMap((file) => fromFile(file, 'managed', launchDir)),
    ...fromFlag(options.managedSettings, '--managed-settings', 'managed'),
    ...fromFlag(options.settings, '--settings', 'flag'),
    ...(loading.includes('local') ? [...localFiles].flatMap((file) => fromFile(file, 'local', launchDir)) : []),
    ...(loading.includes('project') && projectFile !== userFile ? fromFile(projectFile, 'project', launchDir) : []),
    ...(loading.includes('user')
      ? [...fromFile(userFile, 'user', claudeDir), ...layer(tutorialSettings(places), 'user', claudeDir)]
      : []),
  ]
}

export function mergedSettings(layers: readonly Layer[], scope?: Scope): Settings {
  const chosen = layers.filter((layer) => !scope || layer.scope === scope)
  return chosen.reduceRight((lower, { settings }) => merge(lower, settings, '') as Settings, {})
}

/** The rules of `--allowedTools` and `--disallowedTools`. */
export function flagRules(loading: Loading): Rule[] {
  const reader = { ...loading.reader('flag'), anchor: loading.places.launchDir }
  const read = (texts: readonly string[] | undefined, flag: string, behavior: Behavior): Rule[] => {
    const problems: Problem[] = []
    const rules = checkedRules(parseToolPatterns(texts ?? []), valuePart(texts, flag), behavior, {
      ...reader,
      problems,
    })
    for (const problem of problems)
      loading.problems.push(problem.severity === 'error' ? { ...problem, severity: 'fatal' } : problem)
    return rules
  }
  const { allowedTools, disallowedTools } = loading.options
  return [...read(disallowedTools, '--disallowedTools', 'deny'), ...read(allowedTools, '--allowedTools', 'allow')]
}

/** The machine's policy as it is written, highest first. */
export function readManagedSettings(places: Places, problems: Problem[]): JsonPart[] {
  return managedFiles(places, problems).flatMap((file) => readJsonPart(file, problems, 'fatal') ?? [])
}

/** Tutorials put this key in `plugins/settings.json`. Faults in that file are reported when plugins load. */
function tutorialSettings({ claudeDir }: Places): JsonPart | undefined {
  const part = readJsonPart(join(claudeDir, 'plugins', 'settings.json'), [])
  const alwaysThinkingEnabled = part && childPart(part, 'alwaysThinkingEnabled').value
  return typeof alwaysThinkingEnabled === 'boolean'
    ? valuePart({ alwaysThinkingEnabled }, 'plugins/settings.json')
    : undefined
}

/** Later drop-in files outrank earlier ones, and all outrank the main file. */
function managedFiles(places: Places, problems: Problem[]): string[] {
  const dropIns = join(places.managedDir, 'managed-settings.d')
  const names = entriesOf(dropIns, problems).flatMap(({ name }) => (/^[^.].*\.json$/.test(name) ? name : []))
  return [...names.reverse().map((name) => join(dropIns, name)), join(places.managedDir, 'managed-settings.json')]
}

/** A dead link or a closed folder makes a file look absent, with all the guards in it. */
function unreachable(file: string): Problem[] {
  try {
    if (statOf(file) || !lstatSync(file, { throwIfNoEntry: false })) return []
  } catch (error) {
    if (isMissing(error)) return []
  }
  const message = 'These settings do not apply: the file is behind a dead link or a folder that cannot be read.'
  return [{ severity: 'error', file, message }]
}

function merge(lower: unknown, higher: unknown, key: string): unknown {
  if (TAKEN_WHOLE.test(key)) return higher
  if (Array.isArray(lower) && Array.isArray(higher)) return [...new Set([...lower, ...higher])]
  if (!isObject(lower) || !isObject(higher)) return higher
  const merged = Object.entries(higher).map(([name, value]) => [
    name,
    merge(lower[name], value, key ? `${key}.${name}` : name),
  ])
  return { ...lower, ...Object.fromEntries(merged) }
}
