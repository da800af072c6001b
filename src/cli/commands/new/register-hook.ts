import { UserError } from '../../../base/errors.ts'
import { isObject, type JsonObject } from '../../../base/schema.ts'
import { settingsFile } from '../../../setup/project.ts'
import type { Places } from '../../../setup/types.ts'
import { updateJsonFile } from '../../../store/json-file.ts'

/** Adds a `PreToolUse` entry after those that are there. Resolves to the settings file. */
export async function registerHook(places: Places, entry: JsonObject): Promise<string> {
  const file = settingsFile(places, 'project')
  await updateJsonFile(file, ({ hooks = {} }) => {
    const entries = isObject(hooks) ? hooks.PreToolUse : null
    if (entries === undefined) return [{ path: ['hooks', 'PreToolUse'], value: [entry] }]
    if (!Array.isArray(entries)) throw new UserError(`${file}: hooks.PreToolUse is not a list, so nothing was written.`)
    return [{ path: ['hooks', 'PreToolUse', entries.length], value: entry }]
  })
  return file
}
