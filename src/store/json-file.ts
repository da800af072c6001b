// The one way in which Reins changes a file that it shares with the user and with other programs.

import { isUtf8 } from 'node:buffer'
import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { lock } from 'proper-lockfile'
import { codeOf, messageOf, UserError } from '../base/errors.ts'
import { realPath } from '../base/paths.ts'
import { isObject, type JsonObject } from '../base/schema.ts'
import { setJsonValue } from './json-edit.ts'
import { parseJsonc, repeatedKeys } from './json-syntax.ts'
import { makeFolder } from './make-folder.ts'
import { replaceFile } from './replace-file.ts'

/** `undefined` removes the value. An index of -1 appends to a list. */
export interface JsonChange {
  path: (string | number)[]
  value: unknown
}

/** Waits long enough to outlast a lock left by a process that was killed. */
const LOCKING = { realpath: false, stale: 10_000, retries: { retries: 150, minTimeout: 10, maxTimeout: 100 } }

/** `change` runs under the lock, on what the file holds at that moment. `mode` is for a file that is new. */
export function updateJsonFile(
  file: string,
  change: (current: JsonObject) => JsonChange[],
  options: { mode?: number } = {},
): Promise<void> {
  return updateTextFile(file, (text) => changed(file, text.trim() ? text : '{}\n', change) ?? text, options)
}

/** A file that does not exist is handed to `change` as empty. */
export async function updateTextFile(
  file: string,
  change: (text: string) => string,
  options: { mode?: number } = {},
): Promise<void> {
  const target = realPath(file)
  try {
    makeFolder(dirname(target), options.mode === 0o600 ? 0o700 : undefined)
    // Fails at once where we may not write. Taking the lock would go on trying for 15 seconds.
    accessSync(dirname(target), constants.W_OK)
    const release = await lock(target, LOCKING)
    try {
      const bytes = statSync(target, { throwIfNoEntry: false }) && readFileSync(target)
      if (bytes && !isUtf8(bytes))
        throw new UserError(`${file} is not UTF-8, so it was left as it is. Save it as UTF-8.`)
      const before = bytes?.toString() ?? ''
      const after = change(before)
      if (after !== before) replaceFile(target, Buffer.from(after), options.mode)
    } finally {
      await release()
    }
  } catch (error) {
    throw codeOf(error) ? new UserError(`Cannot update ${file}: ${messageOf(error)}`) : error
  }
}

function changed(file: string, text: string, change: (current: JsonObject) => JsonChange[]): string | undefined {
  const reading = parseJsonc(text)
  const refusal = (where: string, cause: string): UserError =>
    new UserError(`${where}: ${cause}. The file was left as it is: correct it and try again.`)
  if ('cause' in reading) throw refusal(`${file}:${reading.line}`, `not valid JSON (${reading.cause})`)
  if (!isObject(reading.value)) throw refusal(file, 'expected a JSON object')
  const [repeat] = repeatedKeys(text)
  if (repeat) throw refusal(`${file}:${repeat.line}`, `"${repeat.key}" appears twice`)
  let edited = text
  for (const { path, value } of change(reading.value)) {
    try {
      edited = setJsonValue(edited, path, value)
    } catch {
      throw refusal(file, `"${path.join('.')}" cannot be set, as a value above it is of another type`)
    }
  }
  return edited === text ? undefined : edited
}
