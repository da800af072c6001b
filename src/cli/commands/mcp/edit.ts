// The `reins mcp` commands that change a file. The files are shared with Claude Code, so only the named keys change.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../../base/errors.ts'
import { isObject, type JsonObject, parseJson } from '../../../base/schema.ts'
import { CredentialFile } from '../../../extensions/mcp/oauth/credentials.ts'
import { findPlaces } from '../../../setup/places.ts'
import { settingsFile } from '../../../setup/project.ts'
import { childPart, readJsonPart, valuePart } from '../../../setup/reading/json-part.ts'
import { readMcpServers, serversPart } from '../../../setup/servers/mcp.ts'
import { saveServerChoice, trustOwnServer } from '../../../setup/settings/save.ts'
import type { JsonPart, McpServer, Places, Problem } from '../../../setup/types.ts'
import { updateJsonFile } from '../../../store/json-file.ts'
import { say } from '../../console.ts'
import { type EntryFlags, entryFrom } from './entry.ts'
import { readClientSecret } from './input.ts'

export const SCOPES = ['local', 'project', 'user'] as const
type ServerScope = (typeof SCOPES)[number]

interface AddFlags {
  scope: ServerScope
  clientSecret?: boolean
}

const CHOICE_KEYS = ['enabledMcpjsonServers', 'disabledMcpjsonServers', 'enableAllProjectMcpServers']
/** Claude Code, which reads the same files, loads no server of these names. */
const RESERVED_NAMES = ['workspace', 'claude-in-chrome', 'computer-use']
const PRIVATE = { mode: 0o600 }

export function addServer(name: string, words: string[], flags: AddFlags & EntryFlags): Promise<void> {
  return add(name, entryFrom(words, flags), flags)
}

export function addJson(name: string, text: string, flags: AddFlags): Promise<void> {
  const entry = parseJson(text)
  if (isObject(entry)) return add(name, entry, flags)
  throw new UserError('The entry must be a JSON object, such as {"command": "npx", "args": ["some-server"]}.')
}

export async function removeServer(name: string, flags: { scope?: ServerScope }): Promise<void> {
  const places = findPlaces(process.cwd(), process.env)
  const scope = flags.scope ?? onlyScopeWith(name, places)
  const file = fileOf(scope, places)
  let removed: McpServer | undefined
  await updateJsonFile(file, (current) => {
    const entry = childPart(serversIn(valuePart(current, file), scope, places), name)
    if (entry.value === undefined) throw new UserError(`There is no MCP server "${name}" in the ${scope} scope.`)
    removed = parse(name, entry.value, places, [])
    return [{ path: entry.path, value: undefined }]
  })
  if (removed && 'url' in removed.transport) new CredentialFile(places, name, removed.transport.url).remove()
  say(`Removed the MCP server "${name}" from ${file} (${scope} scope).`)
}

export async function resetChoices(): Promise<void> {
  const places = findPlaces(process.cwd(), process.env)
  const forget = async (file: string, ...path: string[]): Promise<void> => {
    if (!existsSync(file)) return
    await updateJsonFile(file, (current) =>
      CHOICE_KEYS.map((key) => childPart(valuePart(current, file), ...path, key))
        .filter(({ value }) => value !== undefined)
        .map((choice) => ({ path: choice.path, value: undefined })),
    )
  }
  await forget(settingsFile(places, 'local'))
  await forget(places.claudeStateFile, 'projects', places.projectRoot)
  say('You will be asked again about the servers in .mcp.json.')
}

async function add(name: string, entry: JsonObject, { scope, clientSecret }: AddFlags): Promise<void> {
  if (!/^[A-Za-z0-9_-]+$/.test(name) || name.includes('__')) {
    throw new UserError('A server’s name may hold letters, digits, hyphens and single underscores.')
  }
  if (RESERVED_NAMES.includes(name)) throw new UserError(`The name "${name}" is reserved. Choose another.`)
  const places = findPlaces(process.cwd(), process.env)
  const problems: Problem[] = []
  const server = parse(name, entry, places, problems)
  if (!server)
    throw new UserError(
      problems.map(({ message, fix }) => `${message} ${fix ?? ''}`.trim()).join('\n') ||
        'That is not an entry for a server.',
    )
  const keepSecret = clientSecret ? await secretKeeper(server, places) : undefined

  const file = fileOf(scope, places)
  if (scope === 'project') await trustOwnServer(places, name, entry)
  await updateJsonFile(
    file,
    (current) => {
      const { value, path } = childPart(serversIn(valuePart(current, file), scope, places), name)
      if (value === undefined) return [{ path, value: entry }]
      throw new UserError(`The MCP server "${name}" already exists in the ${scope} scope. Remove it first.`)
    },
    scope === 'project' ? {} : PRIVATE,
  )
  keepSecret?.()
  if (scope === 'project') await saveServerChoice(places, name, true)
  say(`Added the MCP server "${name}" to ${file} (${scope} scope): ${server.display}`)
}

async function secretKeeper({ name, transport }: McpServer, places: Places): Promise<() => void> {
  if (!('url' in transport && transport.oauth?.clientId)) throw new UserError('--client-secret needs a client id.')
  const clientSecret = await readClientSecret()
  return () => new CredentialFile(places, name, transport.url).update({ clientSecret })
}

function parse(name: string, entry: unknown, places: Places, problems: Problem[]): McpServer | undefined {
  return readMcpServers(valuePart({ [name]: entry }, ''), { scope: 'user', places, env: process.env, problems })[0]
}

function onlyScopeWith(name: string, places: Places): ServerScope {
  const [scope, ...others] = SCOPES.filter((each) => {
    const file = readJsonPart(fileOf(each, places), [])
    return file && childPart(serversIn(file, each, places), name).value !== undefined
  })
  if (!scope) {
    const files = `${fileOf('user', places)} or ${fileOf('project', places)}`
    throw new UserError(`There is no MCP server "${name}" in ${files}. \`reins mcp get\` shows where one comes from.`)
  }
  if (others.length === 0) return scope
  throw new UserError(`"${name}" is in several scopes: ${[scope, ...others].join(', ')}. Choose one with --scope.`)
}

function fileOf(scope: ServerScope, places: Places): string {
  return scope === 'project' ? join(places.projectRoot, '.mcp.json') : places.claudeStateFile
}

function serversIn(file: JsonPart, scope: ServerScope, places: Places): JsonPart {
  if (scope === 'user') return childPart(file, 'mcpServers')
  if (scope === 'local') return childPart(file, 'projects', places.projectRoot, 'mcpServers')
  // A file without the wrapper stays so: adding one would hide the servers that it holds.
  return serversPart(file, { scope, places, env: {}, problems: [] })
}
