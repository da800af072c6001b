// Checks and saves the values of a plugin's options.
import { UserError } from '../../base/errors.ts'
import { absolutePath } from '../../base/paths.ts'
import type { Manifest, OptionDefinition } from '../../setup/plugins/manifest.ts'
import { didYouMean } from '../../setup/problems.ts'
import { settingsFile } from '../../setup/project.ts'
import type { Places, Setup } from '../../setup/types.ts'
import { updateJsonFile } from '../../store/json-file.ts'
import { filesOf } from './context.ts'
import { findInstalled } from './installed.ts'

export interface OptionValue {
  key: string
  value: unknown
  sensitive: boolean
}

/** Returns the plugin's id. */
export async function configurePlugin(
  reference: string,
  assignments: readonly string[],
  setup: Setup,
): Promise<string> {
  const { id, layout } = findInstalled(reference, setup)
  await saveOptions(id, parseOptions(assignments, layout?.about.userConfig, setup.places), setup)
  return id
}

/** Each assignment is `key=value`. Messages never quote a value, which may be a secret. */
export function parseOptions(
  assignments: readonly string[],
  definitions: Manifest['userConfig'] = {},
  places: Places,
): OptionValue[] {
  return assignments.map((assignment) => {
    const [key = '', text] = assignment.split(/=(.*)/s)
    if (text === undefined) throw new UserError('Give each option as key=value.')
    const definition = Object.hasOwn(definitions, key) ? definitions[key] : undefined
    const keys = Object.keys(definitions)
    if (!definition)
      throw new UserError(
        `The plugin has no option "${key}". ${didYouMean(key, keys) ?? `It has: ${keys.join(', ') || 'none'}.`}`,
      )
    const values = (definition.multiple ? text.split(',') : [text]).map((each) => typed(key, each, definition, places))
    return { key, value: definition.multiple ? values : values[0], sensitive: definition.sensitive === true }
  })
}

/** Secrets go to a file that only the user can read, and never into settings. */
export async function saveOptions(id: string, values: readonly OptionValue[], setup: Setup): Promise<void> {
  const save = async (file: string, path: string[], sensitive: boolean): Promise<void> => {
    const changes = values
      .filter((each) => each.sensitive === sensitive)
      .map(({ key, value }) => ({ path: [...path, key], value }))
    if (changes.length > 0) await updateJsonFile(file, () => changes, sensitive ? { mode: 0o600 } : {})
  }
  await save(settingsFile(setup.places, 'user'), ['pluginConfigs', id, 'options'], false)
  await save(filesOf(setup).credentials, ['pluginSecrets', id], true)
}

function typed(
  key: string,
  text: string,
  { type, min = -Infinity, max = Infinity }: OptionDefinition,
  places: Places,
): unknown {
  const refuse = (expected: string): never => {
    throw new UserError(`The option "${key}" must be ${expected}.`)
  }
  if (type === 'boolean') return /^(true|false)$/i.test(text) ? /^true$/i.test(text) : refuse('true or false')
  if (type === 'file' || type === 'directory') return absolutePath(text, places.launchDir, places.home)
  if (type !== 'number') return text
  const number = text.trim() ? Number(text) : Number.NaN
  if (!Number.isFinite(number)) refuse('a number')
  return number < min ? refuse(`at least ${min}`) : number > max ? refuse(`at most ${max}`) : number
}
