// The values of a plugin's `userConfig` options.
import { readJsonPart } from '../reading/json-part.ts'
import type { Settings } from '../settings/schema.ts'
import type { PluginIdentity, Problem } from '../types.ts'
import { type Manifest, manifestFile } from './manifest.ts'
import { objectAt, type PluginFiles } from './state.ts'

export function optionValues(
  { id, root }: Pick<PluginIdentity, 'id' | 'root'>,
  definitions: NonNullable<Manifest['userConfig']>,
  { files, settings, problems }: { files: PluginFiles; settings: Settings; problems: Problem[] },
): PluginIdentity['options'] {
  const hasSecrets = Object.values(definitions).some((definition) => objectAt(definition).sensitive)
  const secrets = hasSecrets ? objectAt(readJsonPart(files.credentials, problems)?.value, 'pluginSecrets', id) : {}
  const stored = { ...objectAt(settings.pluginConfigs, id, 'options'), ...secrets }
  const options: PluginIdentity['options'] = {}
  for (const key of Object.keys(definitions)) {
    const definition = objectAt(definitions, key)
    const value = stored[key] ?? definition.default
    if (value !== undefined || !definition.required)
      options[key] = { value: textOf(value ?? ''), sensitive: definition.sensitive === true }
    else
      problems.push({
        severity: 'warning',
        file: manifestFile(root),
        message: `The plugin ${id} needs a value for its option "${key}".`,
        fix: `Run \`reins plugin configure ${id} ${key}=VALUE\`.`,
      })
  }
  return options
}

/** The values of a `multiple` option are joined with commas. */
function textOf(value: unknown): string {
  return Array.isArray(value) ? value.map(textOf).join(',') : typeof value === 'string' ? value : JSON.stringify(value)
}
