// Changes to settings that the user asks for. What they add is trusted from the start, and nothing else becomes so.
import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { JsonObject } from '../../base/schema.ts'
import type { JsonChange } from '../../store/json-file.ts'
import { settingsFile } from '../project.ts'
import { readText, statOf } from '../reading/files.ts'
import { childPart, valuePart } from '../reading/json-part.ts'
import type { Grant } from '../reading/reader.ts'
import { readMcpServers } from '../servers/mcp.ts'
import { itemOf, recordTrust } from '../trust/trust.ts'
import type { Behavior, Places } from '../types.ts'
import { readLayer } from './layer.ts'
import type { LayerReader } from './values.ts'

type SettingsScope = 'user' | 'project' | 'local'
type ListChange = 'add' | 'remove' | 'replace'

const LOCAL_FILE_PATTERN = '**/.claude/settings.local.json'

export async function saveRules(
  places: Places,
  scope: SettingsScope,
  behavior: Behavior,
  texts: string[],
  change: ListChange,
): Promise<void> {
  const added = change === 'remove' ? {} : { permissions: { [behavior]: texts } }
  await save(places, scope, added, (current) => listChanges(current, ['permissions', behavior], texts, change))
}

/** `undefined` removes the key. */
export async function saveSetting(
  places: Places,
  scope: SettingsScope,
  path: (string | number)[],
  value: unknown,
): Promise<void> {
  const added = path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value)
  await save(places, scope, value === undefined ? {} : added, () => [{ path, value }])
}

export async function saveServerChoice(places: Places, name: string, approved: boolean): Promise<void> {
  await save(places, 'local', approved ? { enabledMcpjsonServers: [name] } : {}, (current) => [
    ...listChanges(current, ['enabledMcpjsonServers'], [name], approved ? 'add' : 'remove'),
    ...listChanges(current, ['disabledMcpjsonServers'], [name], approved ? 'remove' : 'add'),
  ])
}

/** For a server that the user has just put into the project's `.mcp.json`. */
export function trustOwnServer(places: Places, name: string, entry: JsonObject): Promise<void> {
  return trustOwn(places, places.projectRoot, (reader) => readMcpServers(valuePart({ [name]: entry }, ''), reader))
}

async function save(
  places: Places,
  scope: SettingsScope,
  added: unknown,
  change: (current: JsonObject) => JsonChange[],
): Promise<void> {
  const file = settingsFile(places, scope)
  const isNew = !statOf(file)
  const { updateJsonFile } = await import('../../store/json-file.ts')
  // Trust comes first, so that a conversation that sees the new entry never finds it untrusted.
  if (scope !== 'user')
    await trustOwn(places, dirname(dirname(file)), (reader) => readLayer(valuePart(added, file), reader))
  await updateJsonFile(file, change)
  if (scope === 'local' && isNew) keepOutOfGit(places, LOCAL_FILE_PATTERN)
}

function trustOwn(places: Places, folder: string, read: (reader: LayerReader) => void): Promise<void> {
  const grants: Grant[] = []
  read({ scope: 'project', places, env: {}, problems: [], anchor: folder, admit: (grant) => grants.push(grant) > 0 })
  return recordTrust(
    places,
    grants.map((grant) => itemOf(grant, false)),
    folder,
  )
}

/** Item by item where it can, so that comments between the items stay. */
function listChanges(current: JsonObject, path: string[], texts: string[], change: ListChange): JsonChange[] {
  const list = childPart(valuePart(current, ''), ...path).value
  if (change === 'replace') return [{ path, value: texts }]
  const present = [list ?? []].flat()
  if (change === 'remove') {
    const removals = present.flatMap((item, index) => (texts.includes(item as string) ? [index] : [])).reverse()
    return removals.map((index) => ({ path: Array.isArray(list) ? [...path, index] : path, value: undefined }))
  }
  const missing = [...new Set(texts)].filter((text) => !present.includes(text))
  if (Array.isArray(list)) return missing.map((value) => ({ path: [...path, -1], value }))
  return [{ path, value: [...present, ...missing] }]
}

/** Personal files should not be committed by accident. git reads this file for every repository. */
export function keepOutOfGit({ home, projectRoot }: Places, pattern: string): void {
  const file = join(home, '.config', 'git', 'ignore')
  const text = readText(file, []) ?? ''
  if (!statOf(join(projectRoot, '.git')) || text.includes(pattern)) return
  try {
    mkdirSync(dirname(file), { recursive: true })
    appendFileSync(file, `${/[^\n]$/.test(text) ? '\n' : ''}${pattern}\n`)
  } catch {
    // The file is saved, which is what was asked for; a read-only home must not turn that into a failure.
  }
}
