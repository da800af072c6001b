// What a server offers, in the form that models accept, and its memory between runs.
import { mkdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { type JsonObject, parseJson } from '../../base/schema.ts'
import { VERSION } from '../../base/version.ts'
import { digest } from '../../models/tool-specs.ts'
import { readText, statOf } from '../../setup/reading/files.ts'
import type { McpServer, Places } from '../../setup/types.ts'
import { replaceFile } from '../../store/replace-file.ts'

export interface ToolDefinition {
  /** As the server knows it. */
  name: string
  /** What follows `mcp__<server>__`. */
  safeName: string
  description: string
  inputSchema: JsonObject
  /** The server's own names for the parameters that had to be renamed. */
  originalKeys: Record<string, string>
  readOnly: boolean
  alwaysLoad: boolean
  needsUser: boolean
  maxResultChars?: number
  tokens: number
}

export interface PromptDefinition {
  name: string
  description?: string
  arguments: { name: string; required: boolean }[]
}

export interface ResourceDefinition {
  uri: string
  name: string
  description?: string
  mimeType?: string
}

export interface Catalog {
  serverInfo?: { name: string; version: string }
  instructions?: string
  tools: ToolDefinition[]
  prompts: PromptDefinition[]
  /** Absent when the server has no resources, not even unlisted ones. */
  resources?: ResourceDefinition[]
  /** Whether the server says that its tools may change while it runs. */
  changeable: boolean
}

/** Runs that end before a server is up never renew its lists, so they must expire. */
const MAX_AGE_MS = 7 * 24 * 60 * 60 * 1000

/** One server's catalog on disk. It holds for one configuration, which is stored only as a hash. */
export class CatalogMemory {
  private readonly file: string
  private readonly key: string

  constructor({ name, transport }: McpServer, { reinsDir, launchDir }: Places) {
    // Editing a server's script changes its tools as surely as editing its entry.
    const scripts = transport.type === 'stdio' ? [transport.command, ...transport.args] : []
    this.file = join(reinsDir, 'cache', 'mcp', `${digest(`${name} ${launchDir}`)}.json`)
    this.key = digest(JSON.stringify([VERSION, transport, scripts.map((word) => editedAt(resolve(launchDir, word)))]))
  }

  recall(): Catalog | undefined {
    const savedAt = editedAt(this.file)
    if (savedAt === undefined || Date.now() - savedAt > MAX_AGE_MS) return undefined
    const stored = parseJson(readText(this.file, []) ?? '') as { key?: string; catalog?: Catalog } | undefined
    return stored?.key === this.key ? stored.catalog : undefined
  }

  /** Without a catalog, forgets. A full disk or a read-only home only costs the next start some time. */
  keep(catalog: Catalog | undefined): void {
    try {
      mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 })
      replaceFile(this.file, Buffer.from(JSON.stringify({ key: this.key, catalog })), 0o600)
    } catch {}
  }
}

function editedAt(path: string): number | undefined {
  const stats = statOf(path)
  return stats?.isFile() ? stats.mtimeMs : undefined
}
