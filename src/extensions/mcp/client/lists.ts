// Fetches a server's lists. The SDK's own methods refuse a whole list for one odd entry, so entries are checked here.
import { type Client, ProtocolError, type StandardSchemaV1 } from '@modelcontextprotocol/client'
import { messageOf } from '../../../base/errors.ts'
import { isObject, type JsonObject } from '../../../base/schema.ts'
import { clip, estimateTokens } from '../../../base/text.ts'
import { safeName } from '../../../setup/rules/tool-names.ts'
import type { Catalog, PromptDefinition, ResourceDefinition, ToolDefinition } from '../catalog.ts'
import { adaptNames } from '../names.ts'
import { adaptSchema } from './input-schema.ts'
import type { Link } from './link.ts'

type Entry = JsonObject & { name: string }

const MAX_TEXT_CHARS = 2048
const MAX_RESULT_CHARS = 500_000
const MAX_PAGES = 200
const ANY_OBJECT: StandardSchemaV1<JsonObject> = {
  '~standard': { version: 1, vendor: 'reins', validate: (value) => ({ value: isObject(value) ? value : {} }) },
}

export async function fetchCatalog(client: Client, link: Link): Promise<Catalog> {
  const capabilities = client.getServerCapabilities() ?? {}
  const warn = (text: string): void =>
    link.services.warn(`MCP server "${link.server.name}": ${link.secrets.hide(text)}`)
  // Servers often announce prompts or resources that they do not have. Their tools still work.
  const optional = (error: unknown): Entry[] => {
    if (error instanceof ProtocolError) return []
    throw error
  }
  const [tools, prompts, resources] = await Promise.all([
    capabilities.tools ? fetchList(client, 'tools') : [],
    capabilities.prompts ? fetchList(client, 'prompts').catch(optional) : [],
    capabilities.resources && fetchList(client, 'resources').catch(optional),
  ])
  const info = client.getServerVersion()
  return {
    serverInfo: info && { name: info.name, version: info.version },
    instructions: textOf(client.getInstructions()),
    tools: toolDefinitions(tools.filter(isForModels), warn),
    prompts: prompts.map(promptDefinition),
    resources: resources?.filter(({ uri }) => typeof uri === 'string').map(resourceDefinition),
    changeable: capabilities.tools?.listChanged === true,
  }
}

async function fetchList(client: Client, kind: 'tools' | 'prompts' | 'resources'): Promise<Entry[]> {
  const pages: unknown[] = []
  const cursors = new Set<unknown>()
  let cursor: unknown
  do {
    cursors.add(cursor)
    const page = await client.request({ method: `${kind}/list`, params: cursor ? { cursor } : {} }, ANY_OBJECT)
    pages.push(page[kind])
    cursor = page.nextCursor
  } while (cursor && !cursors.has(cursor) && pages.length < MAX_PAGES)
  return pages.flat().filter(isNamed)
}

function toolDefinitions(entries: readonly Entry[], warn: (text: string) => void): ToolDefinition[] {
  const byName = new Map(entries.map((entry) => [entry.name, entry]))
  const safeNames = adaptNames([...byName.keys()], safeName)
  return [...byName.values()].flatMap((entry) => {
    try {
      return [toolDefinition(entry, safeNames.get(entry.name) ?? entry.name)]
    } catch (error) {
      warn(`the tool "${entry.name}" is set aside. ${messageOf(error)}`)
      return []
    }
  })
}

function toolDefinition(entry: Entry, name: string): ToolDefinition {
  const { inputSchema, originalKeys, note } = adaptSchema(entry.inputSchema)
  const description = [textOf(entry.description ?? entry.title), note].filter(Boolean).join('\n\n') || entry.name
  const meta = fieldsOf(entry._meta)
  const limit = meta['anthropic/maxResultSizeChars']
  return {
    name: entry.name,
    safeName: name,
    description,
    inputSchema,
    originalKeys,
    readOnly: fieldsOf(entry.annotations).readOnlyHint === true,
    alwaysLoad: meta['anthropic/alwaysLoad'] === true,
    needsUser: meta['anthropic/requiresUserInteraction'] === true,
    maxResultChars: typeof limit === 'number' && limit > 0 ? Math.min(limit, MAX_RESULT_CHARS) : undefined,
    tokens: estimateTokens(name + description + JSON.stringify(inputSchema)),
  }
}

function isForModels({ _meta }: Entry): boolean {
  const { visibility } = fieldsOf(fieldsOf(_meta).ui)
  return !Array.isArray(visibility) || visibility.includes('model')
}

function promptDefinition({ name, description, arguments: parameters }: Entry): PromptDefinition {
  const named = [parameters].flat().filter(isNamed)
  return {
    name,
    description: textOf(description),
    arguments: named.map((parameter) => ({ name: parameter.name, required: parameter.required === true })),
  }
}

function resourceDefinition({ uri, name, description, mimeType }: Entry): ResourceDefinition {
  return { uri: String(uri), name, description: textOf(description), mimeType: textOf(mimeType) }
}

function isNamed(value: unknown): value is Entry {
  return isObject(value) && typeof value.name === 'string' && value.name !== ''
}

function fieldsOf(value: unknown): JsonObject {
  return isObject(value) ? value : {}
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? clip(value.toWellFormed(), MAX_TEXT_CHARS) : undefined
}
