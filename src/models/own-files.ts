// The JSON files in Reins's own folder.
import { existsSync, readFileSync } from 'node:fs'
import { messageOf, UserError } from '../base/errors.ts'
import { describeFaults, parseJson, schemaFaults } from '../base/schema.ts'
import { jsonNode } from '../store/json-edit.ts'
import { lineAt, parseJsonc } from '../store/json-syntax.ts'

/** A faulty file is an error: going on without it could send a conversation to the wrong provider. */
export function readOwnFile<T>(file: string, schema: object): T | undefined {
  if (!existsSync(file)) return undefined
  const text = readText(file)
  const plain = parseJson(text)
  const reading = plain === undefined ? parseJsonc(text) : { value: plain }
  if ('cause' in reading) throw new UserError(`${file}:${reading.line}: This is not valid JSON (${reading.cause}).`)
  const [fault] = schemaFaults(schema, reading.value)
  if (!fault) return reading.value as T
  throw new UserError(`${file}:${lineAt(text, jsonNode(text, fault.path)?.offset ?? 0)}: ${describeFaults([fault])}`)
}

export async function writeOwnFile(file: string, key: string, value: unknown): Promise<void> {
  const { updateJsonFile } = await import('../store/json-file.ts')
  await updateJsonFile(file, () => [{ path: [key], value }], { mode: 0o600 })
}

function readText(file: string): string {
  try {
    return readFileSync(file, 'utf8')
  } catch (error) {
    throw new UserError(`${file} cannot be read: ${messageOf(error)}`)
  }
}
