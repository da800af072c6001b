// Reads settings value by value along their schema, so that a bad or untrusted one is dropped alone.
import { absolutePath } from '../../base/paths.ts'
import type { JsonObject } from '../../base/schema.ts'
import { likelyMeant } from '../../base/text.ts'
import { eventNamed } from '../hooks/hooks.ts'
import { asText, checked, checkedMembers, isEmpty } from '../reading/checks.ts'
import { itemParts } from '../reading/json-part.ts'
import { maskText } from '../reading/masking.ts'
import { admits, type Reader, report } from '../reading/reader.ts'
import type { JsonPart } from '../types.ts'
import {
  COMMAND_KEYS,
  GRANTING_KEYS,
  KEY_ALIASES,
  MANAGED_ONLY_KEYS,
  MISPLACED_KEYS,
  UNSUPPORTED_KEYS,
} from './keys.ts'
import { readMode } from './modes.ts'
import { SETTINGS_SCHEMA, type Settings } from './schema.ts'

export interface LayerReader extends Reader {
  /** The folder that this file's paths start from. */
  anchor: string
}

interface SchemaNode {
  type?: string | readonly string[]
  properties?: Record<string, SchemaNode>
  additionalProperties?: SchemaNode
  items?: SchemaNode
  required?: readonly string[]
}

/** These have readers of their own. */
const READ_ELSEWHERE = ['env', 'hooks', 'allowTools', 'permissions.allow', 'permissions.ask', 'permissions.deny']

export function readSettingValues(part: JsonPart, reader: LayerReader): Settings {
  return readMembers(part, SETTINGS_SCHEMA as SchemaNode, '', reader) as Settings
}

/** `key` is the dotted name in the schema, which the items of a list and the members of a map share. */
function readValue(part: JsonPart, schema: SchemaNode, key: string, reader: LayerReader): unknown {
  if (part.value === null) return undefined
  const { type, items, required, properties, additionalProperties } = schema
  if (type === 'array' && items) return itemParts(part).flatMap((item) => readValue(item, items, key, reader) ?? [])
  if ((properties || additionalProperties) && !required) return readMembers(part, schema, key, reader)
  const name = part.path.filter((step) => typeof step === 'string').join('.')
  const value =
    key === 'permissions.defaultMode' ? readMode(part, reader) : checked(part, schema as object, `"${name}"`, reader)
  if (value === undefined) return undefined
  if (GRANTING_KEYS[key]?.(value)) {
    const summary = `${name}: ${maskText(asText(value))}`
    if (!admits(reader, { summary, content: value, runsCode: COMMAND_KEYS.includes(key), part })) return undefined
  }
  return key.startsWith('sandbox.filesystem.') ? absolutePath(String(value), reader.anchor, reader.places.home) : value
}

function readMembers(part: JsonPart, schema: SchemaNode, parent: string, reader: LayerReader): JsonObject {
  const { properties = {}, additionalProperties } = schema
  const entries = checkedMembers(part, `"${parent}"`, reader).map(([written, member]) => {
    if (additionalProperties) return [written, readValue(member, additionalProperties, parent, reader)]
    const name = Object.hasOwn(KEY_ALIASES, written) ? (KEY_ALIASES[written] ?? written) : written
    const key = parent ? `${parent}.${name}` : name
    const known = Object.hasOwn(properties, name) ? properties[name] : undefined
    if (!known) return [name, reportUnknown(member, key, Object.keys(properties), reader)]
    return [name, isInPlace(member, key, reader) ? readValue(member, known, key, reader) : undefined]
  })
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined))
}

function isInPlace(part: JsonPart, key: string, reader: Reader): boolean {
  const { scope } = reader
  if (MANAGED_ONLY_KEYS.includes(key) && scope !== 'managed')
    report(reader, part, 'warning', `"${key}" is ignored here: it counts only in managed settings.`)
  else if (key === 'pluginConfigs' && (scope === 'project' || scope === 'local'))
    report(reader, part, 'warning', `"${key}" is ignored in a project.`, 'Move it to ~/.claude/settings.json.')
  else return true
  return false
}

/** Claude Code has hundreds of keys and gains more, so only one that looks like a mistake is reported. */
function reportUnknown(part: JsonPart, key: string, siblings: string[], reader: Reader): undefined {
  if (READ_ELSEWHERE.includes(key) || part.value === false || isEmpty(part.value)) return undefined
  const unsupported = UNSUPPORTED_KEYS.find(({ keys }) => keys.split(/\s+/).includes(key))
  if (unsupported)
    return report(
      reader,
      part,
      unsupported.severity,
      `"${key}" is ignored: Reins does not support ${unsupported.feature}.`,
    )
  const home = Object.hasOwn(MISPLACED_KEYS, key) ? MISPLACED_KEYS[key] : eventNamed(key) && '"hooks"'
  if (home) return report(reader, part, 'error', `"${key}" has no effect here.`, `It belongs in ${home}.`)
  const name = key.replace(/.*\./, '')
  const prefix = key.slice(0, -name.length)
  const others = READ_ELSEWHERE.filter((other) => other.replace(/[^.]*$/, '') === prefix)
  const meant = likelyMeant(name, [...siblings, ...others.map((other) => other.slice(prefix.length))])
  const isSlip = meant && Math.abs(meant.length - name.length) <= 2 && sharedEnds(name, meant) >= meant.length - 3
  return isSlip ? report(reader, part, 'error', `"${key}" is not a setting.`, `Did you mean "${meant}"?`) : undefined
}

/** How many letters two words have in common at their starts and ends together. */
function sharedEnds(first: string, second: string): number {
  const [a, b] = [[...first.toLowerCase()], [...second.toLowerCase()]]
  const common = (x: string[], y: string[]): number => [...x, ''].findIndex((letter, index) => letter !== y[index])
  return common(a, b) + common(a.toReversed(), b.toReversed())
}
